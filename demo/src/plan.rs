//! A floor plan and a cross-section, as SVG.

use std::fmt::Write;
use std::time::Instant;

use anyhow::Result;
use glam::{DVec2, DVec3};
use plumbray::*;
use plumbray_kit::models::category::{self, PLANTING, SITE};

use crate::output::{Output, heading, place};
use crate::palette;
use crate::project::Project;

const WIDTH: f64 = 1200.0;
const MARGIN: f64 = 40.0;
const LEGEND_STEP: f64 = 110.0;
/// Plans are cut this many metres above a floor, through the windows.
const EYE_LEVEL: f64 = 1.2;

/// `height` is the plan's z; by default it is cut above the lowest floor that has headroom.
pub fn run(project: &Project, height: Option<f64>, output: &Output) -> Result<()> {
    let centre = project.bounds.centre();
    let z = match height {
        Some(z) => z,
        None => lowest_floor(project)?.map_or(centre.z, |floor| floor + EYE_LEVEL),
    };
    draw(project, "Plan", centre.with_z(z), [DVec3::X, DVec3::Y], output)?;
    draw(project, "Section", centre, [DVec3::X, DVec3::Z], output)
}

/// The middle one of the lowest tops of solids with headroom, on vertical lines across the building.
fn lowest_floor(project: &Project) -> Result<Option<f64>> {
    let start = |step| (project.bounds.min + project.bounds.size() * f64::from(step) / 16.0).with_z(0.0);
    let lines: Vec<_> =
        (1..16).map(|step| Ray { t_min: f64::NEG_INFINITY, ..Ray::new(start(step), DVec3::Z) }).collect();
    let building = Filter::default().without_categories(&[SITE, PLANTING]);
    let spans =
        project.scene.spans(&lines, &QueryOptions { filter: Some(&building), ..QueryOptions::default() })?;
    let floor = |line: usize| {
        let mut top = spans[line].first()?.t_exit;
        spans[line].iter().find_map(|span| {
            let below = top;
            top = top.max(span.t_exit);
            (span.t_entry - below > 2.0).then_some(below)
        })
    };
    let mut floors: Vec<_> = (0..lines.len()).filter_map(floor).collect();
    floors.sort_by(f64::total_cmp);
    Ok(floors.get(floors.len() / 2).copied())
}

fn draw(
    project: &Project,
    name: &str,
    origin: DVec3,
    [right, up]: [DVec3; 2],
    output: &Output,
) -> Result<()> {
    heading(&format!("{name} through {}", place(origin)));
    let building = Filter::default().without_categories(&[SITE, PLANTING]);
    let (query, start) =
        (QueryOptions { filter: Some(&building), ..QueryOptions::default() }, Instant::now());
    let cut =
        project.scene.section(&[Plane::new(origin, right.cross(up))], SectionSide::Both, 0.0, &query)?;
    let count = |is_counted: fn(&Polyline) -> bool| cut.iter().filter(|line| is_counted(line)).count();
    let (closed, holes) = (count(|line| line.is_closed), count(Polyline::is_hole));
    let (open, area) = (cut.len() - closed, cut.iter().map(|line| line.area).sum::<f64>());
    println!(
        "  {} outlines, {holes} holes and {open} open lines, {:.2} m² of material, cut in {:.1?}",
        closed - holes,
        area + 0.0,
        start.elapsed()
    );
    let on_paper = |point: DVec3| {
        let arm = point - origin;
        DVec2::new(arm.dot(right), -arm.dot(up))
    };
    output.write(&format!("{}.svg", name.to_lowercase()), svg(&cut, on_paper)?)
}

fn svg(cut: &[Polyline], on_paper: impl Fn(DVec3) -> DVec2) -> Result<String> {
    let points = || cut.iter().flat_map(|line| &line.points).map(|&point| on_paper(point));
    let [low, high] = [DVec2::min, DVec2::max].map(|most| points().reduce(most).unwrap_or_default());
    let scale = (WIDTH - 2.0 * MARGIN) / (high - low).max_element().max(1e-3);
    let mut categories: Vec<_> = cut.iter().map(|line| line.category).collect();
    categories.sort_unstable();
    categories.dedup();
    let columns = ((WIDTH - 2.0 * MARGIN) / LEGEND_STEP) as usize;
    let legend = (high - low).y * scale + 1.5 * MARGIN;
    let height = (legend + categories.len().div_ceil(columns) as f64 * 20.0 + MARGIN / 2.0).ceil();

    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' viewBox='0 0 {WIDTH} {height}' \
         font-family='sans-serif' font-size='13'>\n<rect width='100%' height='100%' fill='white'/>\n\
         <g stroke='#222' stroke-width='0.5' stroke-linejoin='round'>\n"
    );
    // Holes run against their outlines, so an instance's loops in one path fill just its material.
    for lines in cut.chunk_by(|a, b| (a.instance, a.is_closed) == (b.instance, b.is_closed)) {
        let (fill, end) =
            if lines[0].is_closed { (colour(lines[0].category), "Z") } else { ("none".into(), "") };
        write!(svg, "<path fill='{fill}' d='")?;
        for line in lines {
            svg += "M";
            for &point in &line.points {
                let DVec2 { x, y } = (on_paper(point) - low) * scale + MARGIN;
                write!(svg, " {x:.2},{y:.2}")?;
            }
            svg += end;
        }
        let (name, id) = (category::name(lines[0].category), lines[0].element.element as u32);
        writeln!(svg, "'><title>{name} #{id}</title></path>")?;
    }
    svg += "</g>\n";
    for (number, &category) in categories.iter().enumerate() {
        let (x, y) =
            (MARGIN + (number % columns) as f64 * LEGEND_STEP, legend + (number / columns) as f64 * 20.0);
        writeln!(
            svg,
            "<rect x='{x}' y='{y:.0}' width='14' height='14' fill='{}' stroke='#222'/>",
            colour(category)
        )?;
        writeln!(svg, "<text x='{}' y='{:.0}'>{}</text>", x + 20.0, y + 12.0, category::name(category))?;
    }
    Ok(svg + "</svg>\n")
}

fn colour(category: i64) -> String {
    let [red, green, blue] =
        palette::of_category(category).to_array().map(|share| (share.sqrt() * 255.0) as u8);
    format!("#{red:02x}{green:02x}{blue:02x}")
}
