//! Lines, words and numbers.

use super::source::{PIECE_BYTES, Source};
use crate::error::{Error, Result};
use crate::limits;
use crate::memory::MakeRoom;
use encoding_rs::UTF_8;
use std::borrow::Cow;

/// DOS ends a text file with this.
pub const END_MARK: u8 = 0x1a;

/// UTF-8, or UTF-16 after its byte-order mark.
pub fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

/// Whether there is a control character that text does not have.
pub fn has_binary(bytes: &[u8]) -> bool {
    bytes.iter().any(|&byte| byte < b' ' && !byte.is_ascii_whitespace() && byte != END_MARK)
}

/// Gives `take` each line of the text, as `decoded` reads it, with its number. Returns the last number.
pub fn each_line(source: &mut Source, mut take: impl FnMut(&str, usize) -> Result<()>) -> Result<usize> {
    let mut decoder = UTF_8.new_decoder();
    let (mut piece, mut begun) = (String::new(), String::new());
    let (mut number, mut after_return) = (0, false);
    let mut count = |line: &str| {
        number += 1;
        take(line, number).map_err(|error| error.at("line", number))
    };
    loop {
        let bytes = source.take(PIECE_BYTES)?;
        piece.clear();
        piece.make_room(decoder.max_utf8_buffer_length(bytes.len()).ok_or(Error::OutOfMemory)?)?;
        _ = decoder.decode_to_string(bytes, &mut piece, bytes.is_empty());
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', piece.as_bytes()) {
            let (line, is_return) = (&piece[start..end], piece.as_bytes()[end] == b'\r');
            if !begun.is_empty() {
                append(&mut begun, line)?;
                count(&begun)?;
                begun.clear();
            } else if !(after_return && !is_return && line.is_empty()) {
                count(line)?;
            }
            (start, after_return) = (end + 1, is_return);
        }
        append(&mut begun, &piece[start..])?;
        if bytes.is_empty() {
            break;
        }
    }
    if !begun.is_empty() {
        count(&begun)?;
    }
    Ok(number)
}

pub fn append(text: &mut String, more: &str) -> Result<()> {
    text.make_room(more.len())?;
    text.push_str(more);
    Ok(())
}

/// A name has one space between its words, and no zeros, which would end it early in C.
pub fn add_to_name(name: &mut String, word: &str) -> Result<()> {
    for piece in word.split('\0').filter(|piece| !piece.is_empty()) {
        append(name, if name.is_empty() { "" } else { " " })?;
        append(name, piece)?;
    }
    Ok(())
}

/// For messages.
pub fn quoted(word: &str) -> String {
    match word.char_indices().nth(40) {
        Some((cut, _)) => format!("{:?}...", &word[..cut]),
        None => format!("{word:?}"),
    }
}

#[inline]
pub fn number(word: &str) -> Result<f64> {
    word.parse().map_err(|_| not_a_number(word))
}

#[cold]
fn not_a_number(word: &str) -> Error {
    let has_decimal_comma =
        word.as_bytes().array_windows().any(|[comma, digit]| *comma == b',' && digit.is_ascii_digit());
    Error::Format(match has_decimal_comma {
        true => {
            format!("{} has a comma in it; export with a decimal point, not a decimal comma", quoted(word))
        }
        false => format!("{} is not a number", quoted(word)),
    })
}

#[inline]
pub fn coordinate(word: &str) -> Result<f64> {
    check_coordinate(number(word)?)
}

#[inline(always)]
pub fn check_coordinate(value: f64) -> Result<f64> {
    if value.abs() <= limits::COORDINATE { Ok(value) } else { Err(not_a_coordinate(value)) }
}

#[cold]
fn not_a_coordinate(value: f64) -> Error {
    match value.is_finite() {
        true => {
            Error::Limit(format!("the coordinate {value:e} is past the limit of {:e}", limits::COORDINATE))
        }
        false => Error::Format(format!("the coordinate {value} is not finite")),
    }
}
