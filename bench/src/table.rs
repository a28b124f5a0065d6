//! Markdown tables that also line up in a terminal.

use std::fmt::{self, Display, Formatter};

/// A row is a list of `(heading, text)`. Columns are in order of first use, and a cell left out is empty.
pub struct Table {
    title: String,
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), headings: Vec::new(), rows: Vec::new() }
    }

    pub fn row(&mut self) -> &mut Self {
        self.rows.push(Vec::new());
        self
    }

    /// Adds a cell to the latest row.
    pub fn cell(&mut self, heading: &str, text: impl Display) -> &mut Self {
        let column = self.headings.iter().position(|known| known == heading).unwrap_or_else(|| {
            self.headings.push(heading.to_owned());
            self.headings.len() - 1
        });
        let row = self.rows.last_mut().expect("a row was begun");
        row.resize(self.headings.len(), String::new());
        row[column] = text.to_string();
        self
    }

    /// Adds a number, with three significant digits or all of its whole ones.
    pub fn number(&mut self, heading: &str, value: f64) -> &mut Self {
        self.cell(heading, rounded(value))
    }
}

pub fn rounded(value: f64) -> String {
    let decimals = if value.abs() >= 100.0 { 0 } else { 1 + usize::from(value.abs() < 10.0) };
    format!("{value:.decimals$}")
}

impl Display for Table {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        if self.rows.is_empty() {
            return Ok(());
        }
        let width = |column: usize| {
            let cells = self.rows.iter().chain([&self.headings]).filter_map(|row| row.get(column));
            cells.map(|text| text.chars().count()).fold(3, usize::max)
        };
        let widths: Vec<_> = (0..self.headings.len()).map(width).collect();
        let rule = widths.iter().map(|&width| "-".repeat(width)).collect();
        writeln!(out, "### {}\n", self.title)?;
        for row in [&self.headings, &rule].into_iter().chain(&self.rows) {
            for (column, width) in widths.iter().enumerate() {
                write!(out, "| {:width$} ", row.get(column).map_or("", String::as_str))?;
            }
            writeln!(out, "|")?;
        }
        writeln!(out)
    }
}
