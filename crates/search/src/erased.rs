//! Kinds with their types erased, so that the coordinator and workers need not know them.

use knights_board::{Cover, Tour};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::Value;

use crate::{
    Context, Demand, Kind, Library, Malformed, Refusal, Report, Slice, Status, Subject, Summary,
};

/// A [`Context`] whose goal is still JSON.
pub type Facts = Context<String>;

/// A question as a command sends it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Submission {
    /// [`Kind::NAME`].
    pub kind: &'static str,
    /// [`Kind::VERSION`].
    pub version: u32,
    /// The spec as JSON.
    pub spec: String,
    /// The goal as JSON.
    pub goal: String,
}

impl Submission {
    /// The question `spec` for kind `K`.
    pub fn new<K: Kind>(spec: &K::Spec, goal: &K::Goal) -> Self {
        Self {
            kind: K::NAME,
            version: K::VERSION,
            spec: to_json(spec),
            goal: to_json(goal),
        }
    }
}

/// An encoded shard, and what it needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Planned {
    /// The shard.
    pub body: Vec<u8>,
    /// [`Kind::demand`].
    pub demand: Demand,
}

/// An encoded [`Outcome`](crate::Outcome).
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Encoded {
    /// The tally.
    pub tally: Vec<u8>,
    /// The shards that are left.
    pub remainder: Vec<Vec<u8>>,
    /// The covers found.
    pub covers: Vec<Cover>,
    /// The tours found.
    pub tours: Vec<Tour>,
}

impl Encoded {
    /// The bytes of each cover and tour, as a report carries them.
    pub fn solutions(&self) -> Vec<Vec<u8>> {
        let covers = self.covers.iter().map(|cover| cover.bytes().into());
        covers.chain(self.tours.iter().map(Tour::bytes)).collect()
    }
}

/// An encoded [`Report`].
#[derive(Clone, Copy, Debug)]
pub struct EncodedReport<'a> {
    /// The shard that is retired.
    pub shard: &'a [u8],
    /// The tally.
    pub tally: &'a [u8],
    /// The shards that take its place.
    pub remainder: &'a [Vec<u8>],
    /// The units of work spent.
    pub work: u64,
    /// How many covers and tours it held.
    pub solutions: usize,
}

/// Any [`Kind`]. Its methods are that trait's.
#[allow(missing_docs)]
pub trait AnyKind: Sync {
    fn name(&self) -> &'static str;
    fn version(&self) -> u32;
    fn heuristic(&self) -> bool;
    fn endless(&self) -> bool;
    /// `spec` and `goal` written the one way that identifies them.
    fn canonical(&self, spec: &str, goal: &str) -> Result<Submission, Malformed>;
    fn subject(&self, spec: &str) -> Result<Subject, Malformed>;
    fn begin(&self, spec: &str, neighbours: &[(String, Vec<u8>)]) -> Result<Vec<u8>, Refusal>;
    /// Decodes a stored search.
    fn open(&self, spec: &str, state: &[u8]) -> Result<Box<dyn Search>, Malformed>;
    fn run(
        &self,
        spec: &str,
        shard: &[u8],
        brief: &[u8],
        slice: &mut Slice,
    ) -> Result<Option<Encoded>, Malformed>;
}

/// A spec and its state. Its methods are those of [`Kind`].
#[allow(missing_docs)]
pub trait Search: Send {
    /// The state, to store.
    fn state(&self) -> Vec<u8>;
    fn plan(&mut self, facts: &Facts) -> Result<Vec<Planned>, Malformed>;
    fn brief(
        &self,
        shard: &[u8],
        facts: &Facts,
        library: &dyn Library,
    ) -> Result<Vec<u8>, Malformed>;
    /// Returns the remainder.
    fn absorb(&mut self, report: EncodedReport) -> Result<Vec<Planned>, Malformed>;
    fn status(&self, facts: &Facts) -> Result<Status, Malformed>;
    fn summary(&self, facts: &Facts) -> Result<Summary, Malformed>;
    fn demand(&self, shard: &[u8]) -> Result<Demand, Malformed>;
    fn replayable(&self, shard: &[u8]) -> Result<bool, Malformed>;
    fn proved(&self) -> Option<u32>;
    fn certificate(&self, facts: &Facts, library: &dyn Library)
    -> Result<Option<Value>, Malformed>;
}

impl<K: Kind> AnyKind for K {
    fn name(&self) -> &'static str {
        K::NAME
    }

    fn version(&self) -> u32 {
        K::VERSION
    }

    fn heuristic(&self) -> bool {
        K::HEURISTIC
    }

    fn endless(&self) -> bool {
        K::ENDLESS
    }

    fn canonical(&self, spec: &str, goal: &str) -> Result<Submission, Malformed> {
        Ok(Submission::new::<K>(&from_json(spec)?, &from_json(goal)?))
    }

    fn subject(&self, spec: &str) -> Result<Subject, Malformed> {
        Ok(K::subject(&from_json(spec)?))
    }

    fn begin(&self, spec: &str, neighbours: &[(String, Vec<u8>)]) -> Result<Vec<u8>, Refusal> {
        let spec = from_json(spec).map_err(|error| Refusal::Usage(error.0))?;
        let neighbours: Vec<_> = neighbours
            .iter()
            .filter_map(|(spec, state)| from_json(spec).ok().zip(decode(state).ok()))
            .collect();
        Ok(encode(&K::begin(&spec, &neighbours)?))
    }

    fn open(&self, spec: &str, state: &[u8]) -> Result<Box<dyn Search>, Malformed> {
        Ok(Box::new(Decoded::<K> {
            spec: from_json(spec)?,
            state: decode(state)?,
        }))
    }

    fn run(
        &self,
        spec: &str,
        shard: &[u8],
        brief: &[u8],
        slice: &mut Slice,
    ) -> Result<Option<Encoded>, Malformed> {
        Ok(
            K::run(&from_json(spec)?, &decode(shard)?, &decode(brief)?, slice).map(|outcome| {
                Encoded {
                    tally: encode(&outcome.tally),
                    remainder: outcome.remainder.iter().map(encode).collect(),
                    covers: outcome.covers,
                    tours: outcome.tours,
                }
            }),
        )
    }
}

struct Decoded<K: Kind> {
    spec: K::Spec,
    state: K::State,
}

impl<K: Kind> Decoded<K> {
    fn planned(&self, shards: &[K::Shard]) -> Vec<Planned> {
        shards
            .iter()
            .map(|shard| Planned {
                body: encode(shard),
                demand: K::demand(&self.spec, shard),
            })
            .collect()
    }
}

impl<K: Kind> Search for Decoded<K> {
    fn state(&self) -> Vec<u8> {
        encode(&self.state)
    }

    fn plan(&mut self, facts: &Facts) -> Result<Vec<Planned>, Malformed> {
        let shards = K::plan(&self.spec, &mut self.state, &context(facts)?);
        Ok(self.planned(&shards))
    }

    fn brief(
        &self,
        shard: &[u8],
        facts: &Facts,
        library: &dyn Library,
    ) -> Result<Vec<u8>, Malformed> {
        Ok(encode(&K::brief(
            &self.spec,
            &self.state,
            &decode(shard)?,
            &context(facts)?,
            library,
        )))
    }

    fn absorb(&mut self, report: EncodedReport) -> Result<Vec<Planned>, Malformed> {
        let report = Report::<K> {
            shard: decode(report.shard)?,
            tally: decode(report.tally)?,
            remainder: report
                .remainder
                .iter()
                .map(|shard| decode(shard))
                .collect::<Result<_, _>>()?,
            work: report.work,
            solutions: report.solutions,
        };
        let remainder = self.planned(&report.remainder);
        K::absorb(&self.spec, &mut self.state, report)?;
        Ok(remainder)
    }

    fn status(&self, facts: &Facts) -> Result<Status, Malformed> {
        Ok(K::status(&self.spec, &self.state, &context(facts)?))
    }

    fn summary(&self, facts: &Facts) -> Result<Summary, Malformed> {
        Ok(K::summary(&self.spec, &self.state, &context(facts)?))
    }

    fn demand(&self, shard: &[u8]) -> Result<Demand, Malformed> {
        Ok(K::demand(&self.spec, &decode(shard)?))
    }

    fn replayable(&self, shard: &[u8]) -> Result<bool, Malformed> {
        Ok(K::replayable(&decode(shard)?))
    }

    fn proved(&self) -> Option<u32> {
        K::proved(&self.spec, &self.state)
    }

    fn certificate(
        &self,
        facts: &Facts,
        library: &dyn Library,
    ) -> Result<Option<Value>, Malformed> {
        Ok(K::certificate(
            &self.spec,
            &self.state,
            &context(facts)?,
            library,
        ))
    }
}

fn context<Goal: DeserializeOwned>(facts: &Facts) -> Result<Context<Goal>, Malformed> {
    let &Facts {
        outstanding,
        wanted,
        best,
        lower_bound,
        harvest,
        own_best,
        ..
    } = facts;
    Ok(Context {
        goal: from_json(&facts.goal)?,
        outstanding,
        wanted,
        best,
        lower_bound,
        harvest,
        own_best,
    })
}

fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("specs and goals are plain data")
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T, Malformed> {
    serde_json::from_str(text).map_err(unreadable::<T>)
}

fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("states, shards, briefs and tallies are plain data")
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Malformed> {
    postcard::from_bytes(bytes).map_err(unreadable::<T>)
}

fn unreadable<T>(error: impl std::error::Error) -> Malformed {
    Malformed(format!(
        "unreadable {}: {error}",
        std::any::type_name::<T>()
    ))
}
