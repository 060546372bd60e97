//! A search from its submission to its end.

pub mod lifecycle;
pub mod loaded;
pub mod stored_covers;
pub mod upgrade;
pub mod view;
