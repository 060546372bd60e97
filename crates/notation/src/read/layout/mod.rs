//! Finding the boards in a text.
//!
//! [`form`] tells what each line holds, and [`outline`] groups the lines into paragraphs of one form.
//! [`boards`] cuts a paragraph into its boards, and has each read by the module for its form.
//! [`parts`] then decides which of those are the file's boards, and which are titles and notes.

pub mod arrays;
pub mod boards;
pub mod cuts;
pub mod form;
pub mod gutters;
pub mod outline;
pub mod parts;
