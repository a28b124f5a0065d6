//! Wavefront OBJ. Vertices keep the file's numbering, and faces its order.

mod faces;

use super::contents::Contents;
use super::source::Source;
use super::text::{self, END_MARK, quoted};
use crate::error::{Error, Result};
use crate::limits;
use crate::memory::{MakeRoom, TryPush};
use arrayvec::ArrayVec;
use faces::Faces;
use glam::DVec3;
use std::mem;

#[derive(Default)]
struct Reader {
    contents: Contents,
    faces: Faces,
    object: String,
    group: String,
    /// Whether the file has objects or groups.
    has_parts: bool,
    /// The triangles before the latest group.
    group_start: usize,
    has_known_statement: bool,
    first_unknown_statement: Option<Error>,
}

pub fn read(source: &mut Source) -> Result<Contents> {
    let (mut reader, mut joined) = (Reader::default(), String::new());
    let last_line = text::each_line(source, |line, number| {
        if let Some(start) = continued(line) {
            text::append(&mut joined, start)?;
            text::append(&mut joined, " ")
        } else if joined.is_empty() {
            reader.statement(line, number)
        } else {
            text::append(&mut joined, line)?;
            reader.statement(&mem::take(&mut joined), number)
        }
    })?;
    if !joined.is_empty() {
        return Err(
            Error::Format("the file ends after a \\, so it is cut short".into()).at("line", last_line)
        );
    }
    if reader.contents.positions.is_empty() {
        if let Some(error) = reader.first_unknown_statement.take() {
            return Err(error);
        } else if !reader.has_known_statement {
            return Err(
                Error::Format("the file is empty, or has only comments".into()).at("line", last_line.max(1))
            );
        }
    }
    if reader.has_parts {
        reader.end_part()?;
    }
    reader.faces.finish(&mut reader.contents, source.work)?;
    Ok(reader.contents)
}

/// A line without its closing backslash. One that ends a comment or a Windows path continues nothing.
#[inline]
fn continued(line: &str) -> Option<&str> {
    let start = line.trim_ascii_end().strip_suffix('\\')?;
    let ends_a_path = start.ends_with(char::is_alphabetic);
    (!ends_a_path && !start.contains('#')).then_some(start)
}

fn not_a_statement(word: &str) -> Error {
    Error::Format(format!("{} starts no statement of OBJ, and the file is not STL", quoted(word)))
}

impl Reader {
    #[inline]
    fn statement(&mut self, line: &str, number: usize) -> Result<()> {
        let mut words = line.split_ascii_whitespace();
        let Some(keyword) = words.next() else { return Ok(()) };
        let values = words.clone().take_while(|word| !word.starts_with('#'));
        match keyword.as_bytes() {
            [b'#' | END_MARK, ..] => return Ok(()),
            [b'v' | b'V'] => self.vertex(values)?,
            [b'f' | b'F'] | b"fo" => self.faces.add(values, number, &mut self.contents)?,
            [b'v' | b'V', b'n' | b'N'] => {
                add_value(&mut self.contents.extras.normals.values, values, 3, "normal")?
            }
            [b'v' | b'V', b't' | b'T'] => add_value(&mut self.contents.extras.uvs.values, values, 1, "UV")?,
            [kind @ (b'o' | b'O' | b'g' | b'G')] => {
                self.begin_part(kind.eq_ignore_ascii_case(&b'o'), words)?
            }
            _ => return self.other_statement(keyword, number),
        }
        self.has_known_statement = true;
        Ok(())
    }

    /// Lines, points, materials and each program's own statements are passed over.
    fn other_statement(&mut self, keyword: &str, number: usize) -> Result<()> {
        let is = |known| keyword.eq_ignore_ascii_case(known);
        if is("surf") {
            return Err(Error::Format("this is a free-form surface; export the model as polygons".into()));
        } else if is("call") {
            return Err(Error::Format("this includes another file; export the model as one file".into()));
        } else if !is("curv2") && !keyword.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_') {
            return Err(not_a_statement(keyword));
        } else if is("mtllib") || is("usemtl") {
            // The export of an empty model may have nothing else.
            self.has_known_statement = true;
        } else {
            self.first_unknown_statement.get_or_insert_with(|| not_a_statement(keyword).at("line", number));
        }
        Ok(())
    }

    /// x, y and z; then a weight, which only curves use, or a colour with or without opacity.
    #[inline]
    fn vertex<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut numbers = ArrayVec::<f64, 8>::new();
        for word in words.take(numbers.capacity()) {
            numbers.push(text::coordinate(word)?);
        }
        match numbers[..] {
            [_, _, _] | [_, _, _, _] => {}
            [_, _, _, red, green, blue] | [_, _, _, red, green, blue, _] => {
                let (colours, vertex) = (&mut self.contents.extras.colours, self.contents.positions.len());
                colours.make_room(vertex + 1 - colours.len())?;
                colours.resize(vertex, DVec3::NAN);
                colours.push(DVec3::new(red, green, blue));
            }
            _ => return Err(wrong_count("vertex", "3, 4, 6 or 7", &numbers)),
        }
        self.contents.add_position(DVec3::from_slice(&numbers))
    }

    fn begin_part<'a>(&mut self, is_object: bool, mut words: impl Iterator<Item = &'a str>) -> Result<()> {
        self.end_part()?;
        self.has_parts = true;
        let triangles = self.contents.triangles.len();
        // An object ends the group before it, unless that has no faces yet.
        if !is_object || self.group_start < triangles {
            self.group.clear();
            self.group_start = triangles;
        }
        let name = if is_object { &mut self.object } else { &mut self.group };
        name.clear();
        words.try_for_each(|word| text::add_to_name(name, word))
    }

    fn end_part(&mut self) -> Result<()> {
        let pieces = match (self.object.as_str(), self.group.as_str()) {
            ("", name) | (name, "") => [name, "", ""],
            (object, group) if object == group => [object, "", ""],
            (object, group) => [object, "/", group],
        };
        self.contents.end_part(&pieces)
    }
}

fn wrong_count<const MOST: usize>(what: &str, allowed: &str, numbers: &ArrayVec<f64, MOST>) -> Error {
    let (count, or_more) = (numbers.len(), if numbers.is_full() { " or more" } else { "" });
    Error::Format(format!("a {what} takes {allowed} numbers, but this has {count}{or_more}"))
}

/// A normal or a UV, of at least `fewest` numbers.
#[inline]
fn add_value<'a>(
    values: &mut Vec<DVec3>,
    words: impl Iterator<Item = &'a str>,
    fewest: usize,
    what: &str,
) -> Result<()> {
    // Programs write "-nan(ind)" or "1.#QNAN" for the normal of a face without area.
    let is_undefined = |word: &str| word.contains("nan(") || word.contains(".#");
    let mut numbers = ArrayVec::<f64, 4>::new();
    for word in words.take(numbers.capacity()) {
        numbers
            .push(text::number(word).or_else(|error| is_undefined(word).then_some(f64::NAN).ok_or(error))?);
    }
    if !(fewest..=3).contains(&numbers.len()) {
        return Err(wrong_count(what, if fewest == 3 { "3" } else { "1 to 3" }, &numbers));
    }
    limits::check_count(values.len() + 1, limits::VERTICES, "normals or UVs")?;
    values.try_push([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0)).into())
}
