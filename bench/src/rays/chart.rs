//! A row of dots for each scene, on a logarithmic axis of speed ratios.

use clap::ValueEnum;

use super::speed::Cell;
use crate::ray_sets::RaySet;

const COLOURS: [&str; 4] = ["#0072b2", "#d55e00", "#e69f00", "#009e73"];
const TICKS: [f64; 11] = [0.125, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 8.0, 16.0];
const LEFT: f64 = 130.0;
const RIGHT: f64 = 690.0;
const TOP: f64 = 70.0;
const ROW: f64 = 26.0;

pub fn svg(cells: &[Cell]) -> String {
    let ratios = || cells.iter().filter_map(Cell::over_fastest);
    let (low, high) = (ratios().fold(0.8, f64::min) / 1.1, ratios().fold(2.0, f64::max) * 1.1);
    let x_of = |ratio: f64| (LEFT + (RIGHT - LEFT) * (ratio / low).log(high / low)).round();
    let rows: Vec<_> = cells.chunk_by(|a, b| a.subject.name == b.subject.name).collect();
    let bottom = TOP + ROW * rows.len() as f64;

    let mut marks =
        vec![text(LEFT, 24.0, "start", "Plumbray's ray speed ÷ Embree's fastest set-up, on one thread")];
    for &set in RaySet::value_variants() {
        let x = LEFT + 100.0 * f64::from(set as u8);
        marks.extend([dot(x + 5.0, 48.0, set), text(x + 16.0, 48.0, "start", &set.to_string())]);
    }
    for tick in TICKS.into_iter().filter(|tick| (low..high).contains(tick)) {
        let (x, colour) = (x_of(tick), if tick == 1.0 { "#222" } else { "#ddd" });
        marks.push(format!(r#"<path d="M{x} {TOP}V{bottom}" stroke="{colour}"/>"#));
        marks.push(text(x, bottom + 14.0, "middle", &format!("{tick}×")));
    }
    for (number, row) in (0..).zip(rows) {
        let y = TOP + ROW * (f64::from(number) + 0.5);
        marks.push(format!(r##"<path d="M{LEFT} {y}H{RIGHT}" stroke="#eee"/>"##));
        marks.push(text(LEFT - 10.0, y, "end", row[0].subject.name));
        marks.extend(row.iter().filter_map(|cell| Some(dot(x_of(cell.over_fastest()?), y, cell.set))));
    }
    let size = format!(r#"width="{}" height="{}""#, RIGHT + 30.0, bottom + 32.0);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} font-family=\"sans-serif\" font-size=\"13\">\n\
         <rect {size} fill=\"white\"/>\n{}\n</svg>\n",
        marks.join("\n")
    )
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    format!(r#"<text x="{x}" y="{}" text-anchor="{anchor}">{words}</text>"#, y + 4.0)
}

fn dot(x: f64, y: f64, set: RaySet) -> String {
    format!(r#"<circle cx="{x}" cy="{y}" r="5.5" fill="{}" opacity="0.85"/>"#, COLOURS[set as usize])
}
