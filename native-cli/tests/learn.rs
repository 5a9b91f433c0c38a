//! The course, undo and sharing, as a user meets them in a terminal.
#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use tempfile::TempDir;

/// A user, with a folder that is also where their progress is kept.
struct User(TempDir);

impl User {
    fn new() -> User {
        User(TempDir::new().unwrap())
    }

    /// The exit status, and then standard output and standard error.
    fn types(&self, args: &[&str], input: &str) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_colfam"));
        command.args(args).current_dir(self.0.path()).env("XDG_STATE_HOME", self.0.path());
        command.env_remove("CLICOLOR_FORCE").stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        // A command that fails at once never reads its input.
        _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), text)
    }

    fn sees(&self, args: &[&str], input: &str, wanted: &[&str]) {
        let (_, text) = self.types(args, input);
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        wanted.iter().for_each(|part| assert!(words.contains(part), "{part} is not in {text}"));
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }
}

/// The whole lesson that the manual gives as its example.
fn documented_lesson() -> &'static str {
    include_str!("../../docs/lessons.md")
        .split("````")
        .nth(1)
        .unwrap()
        .trim_start_matches("markdown")
}

#[test]
fn progress_is_kept_between_runs_and_moves_to_another_user() {
    let (ada, raj) = (User::new(), User::new());
    let tries = ".predict a\nput 'person', 'ada', 'info:city', 'York'\n.undo\n\
                 put 'person', 'ada', 'info:city', 'Leeds'";
    let seen = ["Found instead: [ada | info:city | York]", "Not what you predicted", "✓ Give a"];
    ada.sees(&["learn"], tries, &seen);
    ada.sees(&["learn"], "scan 'person'", &["Task 2 of 3", "Not wanted: [ada | info:list"]);

    assert_eq!(ada.types(&["learn", "--export", "mine.txt"], "").0, 0);
    fs::write(ada.0.path().join("other.txt"), "other").unwrap();
    assert_eq!(ada.types(&["learn", "--export", "other.txt"], "").0, 1, "it exists");
    let exported = ada.0.path().join("mine.txt");
    assert_eq!(fs::read_to_string(&exported).unwrap(), "colfam progress 1\nnames 1\n");
    raj.sees(&["learn", "--import", exported.to_str().unwrap()], "", &["names 1 of 3 tasks"]);
}

#[test]
fn progress_from_a_later_release_is_never_written_over() {
    let user = User::new();
    fs::create_dir(user.0.path().join("colfam")).unwrap();
    user.write("colfam/progress.txt", "colfam progress 2\n");
    user.sees(&["learn"], "put 'person', 'ada', 'info:city', 'Leeds'", &["format version 2"]);
    let kept = fs::read_to_string(user.0.path().join("colfam/progress.txt"));
    assert_eq!(kept.unwrap(), "colfam progress 2\n");
}

#[test]
fn a_teacher_is_told_which_line_of_a_lesson_is_at_fault() {
    let (user, lesson) = (User::new(), documented_lesson());
    let check = |lesson: &str, wanted| {
        user.write("mine.md", lesson);
        user.sees(&["learn", "mine.md", "--check"], "", &[wanted]);
    };
    let line_of = |text| lesson[..lesson.find(text).unwrap()].matches('\n').count() + 1;
    check(lesson, "1 task: every solution passes");
    check(&format!("\u{feff}{}", lesson.replace('\n', " \r\n")), "1 task: every solution passes");
    check(&lesson.replace(' ', "\u{a0}"), "1 task: every solution passes");
    let loose = format!("Line {}: this wrong answer passes", line_of("```wrong"));
    check(&lesson.replace("cells_examined <= 2", ""), &loose);
    let broken = format!("Line {}: Unknown table pet!", line_of("put 'pets'"));
    check(&lesson.replacen("put 'pets'", "put 'pet'", 1), &broken);
    check(&lesson.replace("| Rex", "| Tom"), "this solution fails. Expected: [Tom]");
    check(&lesson.replace("```solution", "```soluton"), "Did you mean solution?");
    check(&lesson.replace("format: 1", "later: yes\nformat: 2"), "has format version 2");
    check("id,name\n1,Ada\n", "This is not a lesson");
}

#[test]
fn a_lesson_cannot_drive_the_terminal_or_read_a_file() {
    let user = User::new();
    user.write(
        "loud.md",
        &documented_lesson().replace("Rex", "\x1b[2JRex").replace("Pets", "\x07"),
    );
    let (_, text) = user.types(&["learn", "loud.md"], ".hint\n.solution\n.setup\nscan 'pets'");
    assert!(text.contains(r"\x1B[2JRex") && !text.contains(['\x1b', '\x07']), "{text}");

    user.write("private.csv", "id,name\n1,Ada\n");
    user.write("nosy.md", &documented_lesson().replace("create", ".load private.csv\ncreate"));
    user.sees(&["learn", "nosy.md"], "", &["Cannot read private.csv: there are no files here"]);
}

#[test]
fn an_undo_is_stored_and_a_link_runs_again() {
    let user = User::new();
    let script = "create 't', 'f'\nput 't', 'kept', 'f:q', 1\ntruncate 't'\n.undo\n.share";
    let (_, text) = user.types(&["run", "-", "--db", "db"], script);
    let (_, stored) = user.types(&["run", "-", "--db", "db"], "scan 't'");
    assert!(stored.contains(" kept column=f:q"), "{stored}");

    let link = text.lines().find(|line| line.starts_with("#/shared/")).unwrap();
    let (status, replayed) = user.types(&["replay", link], "");
    assert_eq!(status, 0);
    assert!(replayed.contains("hbase> put 't', 'kept'") && !replayed.contains("truncate"));
}
