//! The lab's trials, a column each.

use colfam_protocol::picture::LabPicture;

use super::columns::Columns;
use super::{Canvas, regions};

pub fn draw(picture: &LabPicture, canvas: &mut Canvas) {
    canvas.headline(&picture.headline);
    if picture.trials.is_empty() {
        let mut lines = Columns::new("l");
        for (statement, question) in LabPicture::EXPERIMENTS {
            lines.row([statement.to_string()], question);
        }
        return lines.draw(2, canvas);
    }
    canvas.aside(&picture.setup);
    canvas.line("");
    let trials = || picture.trials.iter();
    let mut lines = Columns::new("lr");
    lines.row([String::new()].into_iter().chain(trials().map(|t| t.title.clone())), "");
    lines.row([String::new()].into_iter().chain(trials().map(|t| t.detail.clone())), "");
    lines.row([String::new()], "");
    for (index, measure) in picture.measures.iter().enumerate() {
        let figures = trials().map(|trial| trial.figures[index].text.clone());
        lines.row([measure.name.clone()].into_iter().chain(figures), "");
    }
    lines.draw(2, canvas);

    let mut key = None;
    for (trial, heat) in trials().filter_map(|trial| Some((trial, trial.heat.as_ref()?))) {
        canvas.line("");
        canvas.headline(&trial.title);
        regions::heat(heat, canvas);
        key = Some(regions::heat_key(heat));
    }
    canvas.line("");
    key.iter().for_each(|key| canvas.aside(key));
    for measure in &picture.measures {
        canvas.aside(&format!("{}: {}", measure.name, measure.meaning));
    }
}
