//! The real service and store, under faults.

mod audits;
mod bench;
mod leases;
mod schedules;
mod sums;
mod time_limits;
mod upgrades;
mod workers;
