//! `import` of a certificate: all that it rests on is searched again, and only then does it count.

mod covers;
mod evidence;
mod searches;
mod state;
#[cfg(test)]
mod tests;
mod tours;

use serde::{Deserialize, Serialize};

pub use self::{
    covers::Verification, evidence::Evidence, searches::Unverified, state::VerificationState,
    tours::BoundVerification,
};

/// The goal of a verification never stops it. It only says where the certificate came from.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Imported {
    /// The certificate's file.
    pub file: String,
}

/// How a verification's headline begins, before "that" and the claim.
const fn verdict(is_verified: bool, is_wrong: bool) -> &'static str {
    match (is_wrong, is_verified) {
        (true, _) => "rejected the proof",
        (false, true) => "verified",
        (false, false) => "not yet verified",
    }
}
