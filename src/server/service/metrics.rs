//! What `/metrics` reports.

use prometheus::core::Collector;
use prometheus::{
    Histogram, HistogramOpts, HistogramVec, IntCounter, IntCounterVec, IntGauge, Opts, Registry, TextEncoder,
};

use crate::server::store::Health;

const SECONDS: [f64; 13] = [0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0];
const EVENTS: [f64; 10] = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0, 1024.0];

pub struct Metrics {
    registry: Registry,
    pub commands: IntCounterVec,
    pub command_seconds: HistogramVec,
    pub responses: IntCounterVec,
    pub commit_events: Histogram,
    pub commit_seconds: Histogram,
    pub commit_failures: IntCounter,
    pub races_lost: IntCounter,
    pub sessions_loaded: IntGauge,
    pub feeds_open: IntGauge,
    pub witnesses_connected: IntGauge,
    pub pledges_open: IntGauge,
    pub pledges: IntCounterVec,
    pub pledge_seconds: Histogram,
}

impl Metrics {
    pub(super) fn new() -> Self {
        let histogram =
            |name, help, buckets: &[f64]| HistogramOpts::new(name, help).buckets(buckets.to_vec());
        let commands =
            Opts::new("astragal_commands_total", "Commands, by type and result: `ok` or the refusal's code.");
        let command_seconds =
            histogram("astragal_command_seconds", "From a command's arrival to its answer.", &SECONDS);
        let responses = Opts::new("astragal_http_responses_total", "HTTP responses, by status.");
        let commit_events =
            histogram("astragal_commit_batch_events", "Events that shared one commit.", &EVENTS);
        let commit_seconds = histogram("astragal_commit_seconds", "One commit, its sync included.", &SECONDS);
        let pledges =
            Opts::new("astragal_pledges_total", "Pledges settled, by result: `witnessed` or `missed`.");
        let pledge_seconds = histogram("astragal_pledge_seconds", "From a pledge to its events.", &SECONDS);

        let registry = Registry::new();
        Self {
            commands: add(&registry, IntCounterVec::new(commands, &["type", "result"])),
            command_seconds: add(&registry, HistogramVec::new(command_seconds, &["type"])),
            responses: add(&registry, IntCounterVec::new(responses, &["status"])),
            commit_events: add(&registry, Histogram::with_opts(commit_events)),
            commit_seconds: add(&registry, Histogram::with_opts(commit_seconds)),
            commit_failures: add(
                &registry,
                IntCounter::new("astragal_commit_failures_total", "Writes that failed."),
            ),
            races_lost: add(
                &registry,
                IntCounter::new(
                    "astragal_races_lost_total",
                    "Writes decided again because another node wrote first.",
                ),
            ),
            sessions_loaded: add(&registry, IntGauge::new("astragal_sessions_loaded", "Sessions in memory.")),
            feeds_open: add(
                &registry,
                IntGauge::new("astragal_feeds_open", "Open event feeds and frame streams."),
            ),
            witnesses_connected: add(
                &registry,
                IntGauge::new(
                    "astragal_witnesses_connected",
                    "Streams on which a witness has proved its key.",
                ),
            ),
            pledges_open: add(
                &registry,
                IntGauge::new("astragal_pledges_open", "Pledges that await witnesses."),
            ),
            pledges: add(&registry, IntCounterVec::new(pledges, &["result"])),
            pledge_seconds: add(&registry, Histogram::with_opts(pledge_seconds)),
            registry,
        }
    }

    /// Prometheus's text format.
    pub(super) fn render(&self, health: Health) -> String {
        let store = Registry::new();
        let counter = |name, help, value| add(&store, IntCounter::new(name, help)).inc_by(value);
        let gauge = |name, help, value: u64| add(&store, IntGauge::new(name, help)).set(value as i64);
        counter("astragal_store_damage_total", "Times that one copy was found damaged.", health.damage_found);
        counter(
            "astragal_store_repairs_total",
            "Times that one copy was written from the other.",
            health.repairs,
        );
        gauge(
            "astragal_store_degraded",
            "1 while one copy is missing or in doubt.",
            health.is_degraded.into(),
        );
        gauge("astragal_store_lost_events", "Events that neither copy can give.", health.lost_events);
        TextEncoder::new()
            .encode_to_string(&[self.registry.gather(), store.gather()].concat())
            .unwrap_or_default()
    }
}

fn add<M: Collector + Clone + 'static>(registry: &Registry, metric: prometheus::Result<M>) -> M {
    let metric = metric.expect("each metric has a valid name");
    registry.register(Box::new(metric.clone())).expect("each metric has its own name");
    metric
}

/// Counts in a gauge for as long as it lives.
pub struct Counted(IntGauge);

impl Counted {
    pub fn new(gauge: &IntGauge) -> Self {
        gauge.inc();
        Self(gauge.clone())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        self.0.dec();
    }
}
