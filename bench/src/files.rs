//! `files`: how fast STL and OBJ files are read, on one thread and from the system's file cache.

use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use std::time::Instant;
use std::{env, process};

use anyhow::Result;
use clap::{Args, ValueEnum};
use glam::DVec3;
use plumbray_kit::api::{Build, Mesh, PLUMB_ERROR_CANCELLED};
use plumbray_kit::models::Shape;

use crate::measure::{Cost, cost};
use crate::scenes;
use crate::table::Table;

/// The library's progress when a file has been read, and only the tree is left.
const READ: f64 = 0.2;

#[derive(Args)]
pub struct Options {
    /// Sizes, in million triangles. Each file is written to the temporary folder: 250 MB a million at most
    #[arg(long, value_delimiter = ',', default_value = "1,10")]
    millions: Vec<f64>,
    /// [default: all]
    #[arg(long, value_delimiter = ',')]
    formats: Vec<Format>,
    /// The best of this many runs counts
    #[arg(long, default_value_t = 3)]
    runs: u32,
    /// Leave out the whole load, with its tree
    #[arg(long)]
    read_only: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    BinaryStl,
    TextStl,
    /// Positions and triangles
    Obj,
    /// Quads with UVs and normals
    RichObj,
}

pub fn run(options: &Options) -> Result<()> {
    let mut table =
        Table::new("Loading a terrain on one thread; nanoseconds and bytes are for each triangle");
    let path = env::temp_dir().join(format!("plumbray-bench-{}", process::id()));
    let chosen = |format: &&Format| options.formats.is_empty() || options.formats.contains(format);
    for &format in Format::value_variants().iter().filter(chosen) {
        for millions in &options.millions {
            eprintln!("measuring {format:?}, {millions} million triangles");
            let shape = scenes::terrain((millions * 1e6) as usize);
            table.row().cell("Format", format!("{format:?}")).cell("Triangles", shape.triangles.len());
            let measured = write(format, &shape, &path)
                .map_err(Into::into)
                .and_then(|()| measure(options, &path, shape.triangles.len() as f64, &mut table));
            fs::remove_file(&path)?;
            measured?;
        }
    }
    print!("{table}");
    Ok(())
}

fn measure(options: &Options, path: &Path, triangles: f64, table: &mut Table) -> Result<()> {
    let megabytes = fs::metadata(path)?.len() as f64 / 1e6;
    let mut best = read(path)?;
    for _ in 1..options.runs {
        best.seconds = best.seconds.min(read(path)?.seconds);
    }
    table.number("MB", megabytes).number("Read, MB/s", megabytes / best.seconds);
    table
        .number("Read, ns", best.seconds * 1e9 / triangles)
        .number("Peak bytes", best.peak_bytes as f64 / triangles);
    if !options.read_only {
        let (_, whole) = cost(|| Ok(Mesh::load(path, &Build { max_threads: 1, ..Build::default() })?))?;
        table.number("With the tree, ns", whole.seconds * 1e9 / triangles);
        table.number("With the tree, bytes", whole.bytes as f64 / triangles);
    }
    Ok(())
}

/// A load that is cancelled once the file has been read.
fn read(path: &Path) -> Result<Cost> {
    let (start, seconds) = (Instant::now(), Cell::new(0.0));
    let stop_when_read = |fraction| {
        seconds.set(start.elapsed().as_secs_f64());
        fraction >= READ
    };
    let build = Build { max_threads: 1, progress: Some(&stop_when_read), ..Build::default() };
    let ((), cost) = cost(|| match Mesh::load(path, &build) {
        Err(error) if error.status != PLUMB_ERROR_CANCELLED => Err(error.into()),
        _ => Ok(()),
    })?;
    Ok(Cost { seconds: seconds.get(), ..cost })
}

fn write(format: Format, shape: &Shape, path: &Path) -> io::Result<()> {
    let out = &mut BufWriter::new(File::create(path)?);
    let facets = (0..shape.triangles.len()).map(|triangle| shape.corners(triangle));
    let facets = facets.map(|[a, b, c]| [(b - a).cross(c - a).normalize(), a, b, c].map(DVec3::as_vec3));
    match format {
        Format::BinaryStl => {
            out.write_all(&[0; 80])?;
            out.write_all(&(shape.triangles.len() as u32).to_le_bytes())?;
            for facet in facets {
                out.write_all(
                    facet.map(|row| row.to_array().map(f32::to_le_bytes)).as_flattened().as_flattened(),
                )?;
                out.write_all(&[0; 2])?;
            }
        }
        Format::TextStl => {
            writeln!(out, "solid terrain")?;
            for [normal, corners @ ..] in facets {
                writeln!(out, "  facet normal {:e} {:e} {:e}\n    outer loop", normal.x, normal.y, normal.z)?;
                corners
                    .iter()
                    .try_for_each(|at| writeln!(out, "      vertex {:e} {:e} {:e}", at.x, at.y, at.z))?;
                writeln!(out, "    endloop\n  endfacet")?;
            }
            writeln!(out, "endsolid terrain")?;
        }
        Format::Obj => {
            shape.positions.iter().try_for_each(|[x, y, z]| writeln!(out, "v {x:.6} {y:.6} {z:.6}"))?;
            shape
                .triangles
                .iter()
                .try_for_each(|[a, b, c]| writeln!(out, "f {} {} {}", a + 1, b + 1, c + 1))?;
        }
        Format::RichObj => {
            for &[x, y, z] in &shape.positions {
                let normal = DVec3::new(x, y, 900.0).normalize();
                writeln!(out, "v {x:.6} {y:.6} {z:.6}\nvt {:.6} {:.6}", x / 1e3 + 0.5, y / 1e3 + 0.5)?;
                writeln!(out, "vn {:.4} {:.4} {:.4}", normal.x, normal.y, normal.z)?;
            }
            for &[[a, b, c], [.., d]] in shape.triangles.as_chunks().0 {
                let [a, b, c, d] = [a, b, c, d].map(|vertex| vertex + 1);
                writeln!(out, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c} {d}/{d}/{d}")?;
            }
        }
    }
    out.flush()
}
