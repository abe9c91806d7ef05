//! The files in `deploy/` agree with the server.

use crate::harness::{Server, get};

#[test]
fn every_metric_that_the_alerts_and_the_dashboard_name_exists() {
    let server = Server::start();
    server.table().roll("1d6");
    let served = get(&format!("{}/metrics", server.url)).text;
    let names = |text: &str| -> Vec<String> {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '_');
        words.filter(|word| word.starts_with("astragal_")).map(str::to_owned).collect()
    };
    for file in [include_str!("../../deploy/alerts.yml"), include_str!("../../deploy/dashboard.json")] {
        assert!(!names(file).is_empty());
        for name in names(file) {
            assert!(names(&served).contains(&name), "{name} is not served");
        }
    }
}

#[test]
fn caddy_is_left_to_close_a_stream_whose_client_has_gone() {
    let mut settings = include_str!("../../deploy/Caddyfile").lines().map(str::trim);
    assert!(!settings.any(|setting| setting.starts_with("flush_interval")));
}
