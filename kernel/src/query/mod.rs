//! Questions about the ground, answered from whatever is resident.

mod class;
mod clearance;
mod height;
mod line;
mod profile;
mod ray;
mod sight;
mod slope;
mod spot;
mod survey;
mod sweep;

pub use class::Class;
pub use clearance::{Clearance, Climb, Conflict, Highest};
pub use height::{Ground, Height};
pub use line::{Doubt, Earth, Point, Unsure};
pub use profile::Profile;
pub use ray::{Cast, Hit, Ray};
pub use sight::Sight;
pub use slope::Slope;
pub use survey::Survey;
