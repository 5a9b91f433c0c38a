//! The core opens no file. It asks its host for those that statements name.

use bytes::Bytes;

/// Gives the contents of a file that a statement names, or says why it cannot.
pub type Files<'a> = dyn FnMut(&str) -> Result<Bytes, String> + 'a;
