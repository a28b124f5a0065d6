//! Decides which of the open shells that lie on others are only doubled faces, and which are the sides of layers.

use super::shell::{Kind, Shells};
use crate::error::Result;
use crate::memory;

/// An open shell that lies on faces of a larger shell.
#[derive(Clone, Copy)]
pub struct Double {
    pub shell: u32,
    pub original: u32,
    /// Whether the two face the same way.
    pub is_alike: bool,
    /// Whether it ends just where faces of the original do.
    pub ends_at_edges: bool,
}

/// The shells that one lies on. The `doubles` are in order.
pub fn originals(doubles: &[Double], shell: u32) -> impl Iterator<Item = u32> {
    let from = &doubles[doubles.partition_point(|it| it.shell < shell)..];
    from.iter().take_while(move |it| it.shell == shell).map(|it| it.original)
}

pub fn lies_on(doubles: &[Double], shell: u32, other: u32) -> bool {
    originals(doubles, shell).any(|original| original == other)
}

impl Double {
    /// For one that is back to back with its original: whether it is round the material of that, and not its air.
    fn holds_material(&self, shells: &Shells, kinds: &[Kind]) -> bool {
        let is_reversed = |at: u32| shells.measures[at as usize].vote < 0.0;
        let is_cavity = matches!(kinds[self.original as usize], Kind::CavityOf(solid) if solid != self.shell);
        is_reversed(self.shell) ^ is_reversed(self.original) ^ is_cavity
    }
}

/// For each shell, whether it seems the reverse side of a solid's outside, and no bore. It must go before it can take
/// the solid's place. What is within it may then turn out to be a bore after all.
pub fn reversed_outsides(doubles: &[Double], shells: &Shells, kinds: &[Kind]) -> Result<Vec<bool>> {
    let is_reversed = |double: &&Double| {
        kinds[double.original as usize] != Kind::Copy
            && kinds[double.shell as usize] == Kind::Solid
            && !double.is_alike
            && double.holds_material(shells, kinds)
    };
    let mut seems = memory::filled(false, kinds.len())?;
    doubles.iter().filter(is_reversed).for_each(|double| seems[double.shell as usize] = true);
    Ok(seems)
}

/// For each shell, whether it is doubled faces. `kinds` are those that all shells would have.
pub fn doubled(doubles: &[Double], shells: &Shells, kinds: &[Kind]) -> Result<Vec<bool>> {
    let (is_open, mut originals) = (shells.are_open()?, memory::filled(None, kinds.len())?);
    // Back to back and round air, it is a rod in a sleeve, unless it ends where a face of that does.
    for double in
        doubles.iter().filter(|it| it.is_alike || it.ends_at_edges || it.holds_material(shells, kinds))
    {
        originals[double.shell as usize].get_or_insert(double.original as usize);
    }
    // An uncapped layer needs both its outside and its bore, though one of them lies on the next layer.
    let body_of =
        |shell: usize| if let Kind::CavityOf(solid) = kinds[shell] { solid as usize } else { shell };
    let mut is_doubled = memory::collect(originals.iter().map(Option::is_some))?;
    for (bore, kind) in kinds.iter().enumerate() {
        if let Kind::CavityOf(solid) = *kind
            && let solid = solid as usize
            && is_open[bore]
            && is_open[solid]
            && originals[bore].map(body_of) != originals[solid].map(body_of)
            && originals[bore] != Some(solid)
            && originals[solid].is_none_or(|original| kinds[original] != *kind)
        {
            (is_doubled[bore], is_doubled[solid]) = (false, false);
        }
    }
    Ok(is_doubled)
}
