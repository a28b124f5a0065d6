//! What the jobs print and write.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use plumbray::*;
use plumbray_kit::models::category;

/// The folder that files go to.
pub struct Output(PathBuf);

impl Output {
    pub fn create(folder: PathBuf) -> Result<Self> {
        fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self(folder))
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        let path = self.0.join(name);
        fs::write(&path, contents).with_context(|| format!("cannot write {}", path.display()))?;
        println!("  wrote {}", path.display());
        Ok(())
    }
}

/// Begins a job's lines, which are indented by two spaces.
pub fn heading(job: &str) {
    println!("\n{job}");
}

/// To the millimetre.
pub fn place(point: impl Into<[f64; 3]>) -> String {
    let [x, y, z] = point.into();
    format!("({x:.3}, {y:.3}, {z:.3})")
}

/// Such as "wall #1042". The high half of an element in a `.scene` file numbers the input that it came from.
pub fn name(category: i64, element: u64) -> String {
    let input = if element >> 32 == 0 { String::new() } else { format!(" of input {}", element >> 32) };
    format!("{} #{}{input}", category::name(category), element as u32)
}

pub fn element_name(hit: &Hit) -> String {
    name(hit.category, hit.element)
}
