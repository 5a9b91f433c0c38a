//! The census story. Every figure in it is measured as it runs.

use crate::editor::paint;
use crate::failure::Result;
use crate::host::Host;
use crate::printer::{BOLD, DIM, PLAIN, Printer, Style};
use crate::script::Runner;

struct Chapter {
    title: &'static str,
    text: &'static str,
    statements: &'static [&'static str],
}

const STORY: [Chapter; 6] = [
    Chapter {
        title: "A table in families",
        text: "A census has a row for each person. Its columns are grouped into families,\n\
               and each family is stored in files of its own.",
        statements: &[".load sample:census:100000", "get 'person', '3'"],
    },
    Chapter {
        title: "A question about everyone",
        text: "To count men by year of birth, you need nobody's name or address.\n\
               Here is what that question reads when the same cells are stored three ways.",
        statements: &[
            ".lang sql",
            "SELECT strftime('%Y', demographic_birth_date) AS year, count(*) AS men\n     \
             FROM person WHERE demographic_gender = 'M' GROUP BY year LIMIT 4;",
            ".view locality",
        ],
    },
    Chapter {
        title: "A question about one person",
        text: "Columns suit that question. But to fetch one whole person they must open\n\
               a file for every column. Families lie between the two extremes.",
        statements: &[".lang hbase", "get 'person', '54321'", ".view locality"],
    },
    Chapter {
        title: "Names that are data",
        text: "In cars_owned, a column's name is a make of car and its value is a year.\n\
               Nothing in the table says so. Discovery works it out from a sample.",
        statements: &[".discover person"],
    },
    Chapter {
        title: "The pivot",
        text: "Static names become SQL columns. Each cell of a dynamic family becomes a row.\n\
               Only you know that these names are makes, so tell the mapping.",
        statements: &[
            ".map person cars_owned dynamic name=make value=year type=integer",
            ".view pivot",
        ],
    },
    Chapter {
        title: "SQL over both",
        text: "Now the two tables join like any others.",
        statements: &[
            ".lang sql",
            "SELECT make, count(*) AS owners, \
             round(avg(demographic_gender = 'F'), 2) AS women\n     \
             FROM person JOIN person_cars_owned USING (id)\n     \
             WHERE year >= 2015 GROUP BY make ORDER BY owners DESC LIMIT 5;",
        ],
    },
];

const ENDING: &str = "Carry on with:  colfam shell sample:census:100000
Or on your own: colfam discover FILE.csv
";

pub fn run(printer: &mut Printer) -> Result<()> {
    let terminal = printer.terminal();
    let styled = |text: String| {
        if terminal.colour { text } else { anstream::adapter::strip_str(&text).to_string() }
    };
    let mut host = Host::open(None, terminal)?;
    for (number, Chapter { title, text, statements }) in (1..).zip(STORY) {
        printer.text(&styled(format!("{BOLD}── {number}. {title}{PLAIN}\n\n{text}\n\n")));
        for statement in statements {
            let language = host.database.language();
            printer
                .text(&styled(format!("{DIM}{language}>{PLAIN} {}\n", paint(statement, language))));
            if (Runner { host: &mut host, printer, style: Style::Text, name: None })
                .run(statement)?
                .is_break()
            {
                return Ok(());
            }
            printer.text(if statement.starts_with(".lang") { "" } else { "\n" });
        }
    }
    printer.text(ENDING);
    Ok(())
}
