//! How much it says that two programs share a fingerprint, and how alike that makes them.

use crate::model::Similarity;

/// From here on, clearly more of two programs is shared than not.
pub const DEFAULT_LEAST: Similarity = Similarity::new(0.7);
/// That of a fingerprint that no third contestant has. Weights are whole numbers, so that a sum
/// does not depend on its order.
pub const FULL: u32 = 1000;
/// Below this, a fingerprint is shown as common.
pub const COMMON: u32 = FULL / 4;
/// How many fingerprints any two people may agree in: those of an empty program that reads and
/// prints, and those of about five short statements.
const FRAME_FINGERPRINTS: u32 = 15;
const CHANCE_FINGERPRINTS: u32 = 35;

/// The inverse document frequency, up to [`FULL`], of what has these votes in a class with those.
/// One holder is not counted, since it takes two to share anything. So a class of two discounts nothing.
pub fn weight(holders: f64, class: f64) -> u32 {
    let (others, class) = (holders.max(2.0) - 1.0, class.max(2.0) + 1.0);
    ((f64::from(FULL) * (class / others).ln() / class.ln()).round() as u32).max(1)
}

/// What a contestant counts for, of whose program the class has this many near copies, with their
/// own. If each counted fully, a program would become common, and go unseen, by being copied often.
pub fn vote(copies: usize) -> f64 {
    (1.0 + (copies as f64).ln()) / copies as f64
}

/// Whether two programs differ in little, however little of them is rare.
pub fn is_near_copy(shared: u32, totals: [u32; 2]) -> bool {
    shared > 0 && f64::from(shared) >= DEFAULT_LEAST.fraction() * whole(totals)
}

/// A pair that weighs less than this is measured against it, and so is never wholly alike. The frame
/// counts only as far as the class is too small to discount it.
pub fn least_total(class: f64) -> u32 {
    FRAME_FINGERPRINTS * weight(class, class) + CHANCE_FINGERPRINTS * FULL
}

pub fn similarity(shared: u32, totals: [u32; 2], least_total: u32) -> Similarity {
    Similarity::new(f64::from(shared) / whole(totals).max(least_total.into()))
}

/// The smaller program counts three times as much as the larger, because adding to a copy is cheap.
/// The larger counts too, or a plain solution would be like every longer one.
fn whole([left, right]: [u32; 2]) -> f64 {
    0.75 * f64::from(left.min(right)) + 0.25 * f64::from(left.max(right))
}
