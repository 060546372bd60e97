//! Prometheus metrics.

use std::sync::atomic::AtomicU64;

use knights_catalogue::SearchView;
use knights_model::{RunState, WorkerStatus};
use prometheus_client::{
    encoding::text::encode,
    metrics::{counter::Counter, family::Family, gauge::Gauge},
    registry::Registry,
};

type Labels = Vec<(&'static str, String)>;
type Gauges = Family<Labels, Gauge<f64, AtomicU64>>;
type SearchGauge<T> = (&'static str, &'static str, fn(&T) -> Option<f64>);

/// What this process has seen since it started. The rest is read from the store at each scrape.
#[derive(Default)]
pub struct Metrics {
    reports: Family<[(&'static str, &'static str); 1], Counter>,
    pub leases_lost: Counter,
}

impl Metrics {
    pub fn count_report(&self, reply: &tonic::Result<knights_proto::ReportReply>) {
        let result = match reply {
            Ok(reply) if reply.absorbed => "absorbed",
            Ok(_) => "ignored",
            Err(_) => "refused",
        };
        self.reports.get_or_create(&[("result", result)]).inc();
    }
}

const PER_SEARCH: [SearchGauge<SearchView>; 7] = [
    ("search_shards_done", "Slices absorbed", |search| {
        Some(search.shards_done as f64)
    }),
    (
        "search_shards_outstanding",
        "Shards queued or running",
        |search| Some(search.outstanding as f64),
    ),
    ("search_shards_running", "Shards leased", |search| {
        Some(search.running as f64)
    }),
    (
        "search_shards_suspect",
        "Shards that keep losing their workers",
        |search| Some(search.suspect as f64),
    ),
    ("search_cpu_seconds", "Worker time spent", |search| {
        Some(search.cpu_seconds)
    }),
    (
        "search_cpu_seconds_left",
        "Estimated worker time left",
        SearchView::cpu_seconds_left,
    ),
    (
        "search_best_knights",
        "The size of the best stored cover",
        |search| search.best.map(f64::from),
    ),
];

/// The metrics, as OpenMetrics text.
pub fn text(metrics: &Metrics, searches: &[SearchView], workers: &[WorkerStatus]) -> String {
    let mut registry = Registry::with_prefix("knights");
    let (reports, leases_lost) = (&metrics.reports, &metrics.leases_lost);
    registry.register("reports", "Reports from workers", reports.clone());
    registry.register("leases_lost", "Leases that ran out", leases_lost.clone());
    let mut gauges = |name, help, values: Vec<(Labels, f64)>| {
        let gauges = Gauges::default();
        for (labels, value) in values {
            gauges.get_or_create(&labels).inc_by(value);
        }
        registry.register(name, help, gauges);
    };
    let live = || workers.iter().filter(|worker| worker.live);
    let threads = live().map(|worker| f64::from(worker.threads)).sum();
    let one = |value| vec![(Vec::new(), value)];
    gauges("workers", "Live workers", one(live().count() as f64));
    gauges("worker_threads", "Their threads", one(threads));
    let by_state = |search: &SearchView| (vec![("state", search.stage.name().into())], 1.0);
    let states = searches.iter().map(by_state).collect();
    gauges("searches", "Searches in each state", states);
    for (name, help, read) in PER_SEARCH {
        let open = searches
            .iter()
            .filter(|search| search.stage == RunState::Open);
        let by_id = |it: &SearchView| Some((vec![("search", it.id.to_string())], read(it)?));
        gauges(name, help, open.filter_map(by_id).collect());
    }
    let mut text = String::new();
    encode(&mut text, &registry).expect("a string takes any text");
    text
}
