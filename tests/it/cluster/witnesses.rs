//! Witnessed draws on PostgreSQL, and across nodes.

use super::{nodes, unstarted_node};
use crate::harness::Postgres;
use crate::witnessing::recovery;

#[test]
#[ignore = "needs PostgreSQL"]
fn a_pledge_outlives_its_node() {
    let database = Postgres::alone();
    let [mut first, mut second] = nodes(&[&database]);
    recovery::another_node_finishes_a_pledge(&mut first, &second);
    recovery::a_crash_at_each_step_loses_nothing(&mut second);
    recovery::kills_under_load_leave_every_roll_witnessed(&mut second);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_restore_settles_the_pledge() {
    let databases = [Postgres::alone(), Postgres::alone()];
    let ([node], mut spare) = (nodes(&[&databases[0]]), unstarted_node(&[&databases[1]]));
    recovery::a_restore_settles_the_pledge_and_stops_a_witness_that_lost_events(&node, &mut spare);
}
