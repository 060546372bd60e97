//! Reading and writing knight covers and tours.
//!
//! [`read`] tells the form of a file from its content, and verifies any tour in it.
//!
//! ```
//! use knights_notation::{Document, Format, Hints, Style, read, write_tour};
//!
//! let file = b"My tour\r\n1;4;7;10\r\n12;9;2;5\r\n3;6;11;8\r\n";
//! let Document::Tour { shape, tour } = read(file, &Hints::default())? else {
//!     panic!("not a tour");
//! };
//! let mut digits = Vec::new();
//! write_tour(&mut digits, Format::Digits, &shape, &tour, &Style::default())?;
//! assert_eq!(digits, b"25025036146\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod format;
mod graph;
mod music;
mod picture;
mod program;
mod read;
mod style;
mod write;
mod write_error;

pub use format::{Format, UnknownName};
pub use graph::{GraphFormat, write_graph};
pub use music::Scale;
pub use picture::Picture;
pub use read::{
    Contents, Document, FILE_LIMIT, Hints, MAX_FAULTS, Part, Partial, ReadError, read, read_all,
    read_fixed, read_holes, read_knights, read_object, read_partial,
};
pub use style::Style;
pub use write::{
    cover_json, cover_rows, digits, holds_tour, tour_json, write_cover, write_heading, write_tour,
};
pub use write_error::WriteError;
