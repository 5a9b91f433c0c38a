//! The inputs that fuzzing starts from, and those with which it has found a fault.

use std::fs;

use colfam_core::Error;
use colfam_tests::{fuzzing, seeds, specimen};
use serde_json::json;

fn replay(target: &str, check: fn(&[u8])) {
    for entry in fs::read_dir(format!("../fuzz/seeds/{target}")).unwrap() {
        let path = entry.unwrap().path();
        println!("{}", path.display());
        check(&fs::read(path).unwrap());
    }
}

#[test]
fn what_fuzzing_found_stays_mended() {
    replay("hbase", fuzzing::hbase);
    replay("filters", fuzzing::filters);
    replay("cql", fuzzing::cql);
    replay("cli", fuzzing::cli);
    replay("sql", fuzzing::sql);
    replay("tables", fuzzing::tables);
    replay("dumps", fuzzing::dumps);
    replay("mappings", fuzzing::mappings);
    replay("lessons", fuzzing::lessons);
    replay("links", fuzzing::links);
    replay("stored", fuzzing::stored);
}

#[test]
fn forged_files_cause_no_panic() {
    let panics = |&seed: &u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        let input = [(); 5].map(|()| random.u8(..));
        std::panic::catch_unwind(|| fuzzing::stored(&input)).is_err()
    };
    assert_eq!(seeds(300).filter(panics).collect::<Vec<_>>(), [0; 0]);
}

#[test]
fn a_manifest_that_no_statements_could_have_made_is_refused() {
    let forgeries = [
        ("/next_id", json!(u64::MAX)),
        ("/catalog/hbase/policies/servers", json!(0)),
        ("/catalog/hbase/tables/0/regions/0/start", json!([1])),
        ("/catalog/hbase/tables/0/regions/1/server", json!(4)),
        ("/catalog/hbase/tables/0/schema/declared", json!(["f"])),
        ("/catalog/cassandra/state/coordinator", json!(9)),
        ("/catalog/cassandra/nodes/0/status/number", json!(99)),
        ("/catalog/cassandra/nodes/1/replicas", json!({})),
        ("/catalog/cassandra/keyspaces/k/tables/hits/columns", json!([])),
        ("/catalog/cassandra/keyspaces/k/tables/hits/options/tier/start", json!(1)),
    ];
    for (path, value) in forgeries {
        let mut disk = specimen::disk();
        fuzzing::edit_manifest(&mut disk, |manifest| *manifest.pointer_mut(path).unwrap() = value);
        let names_it = |file: &str| file.ends_with(".manifest") && disk.files.contains_key(file);
        let error = disk.clone().open().err();
        assert!(matches!(error, Some(Error::Damaged { file, .. }) if names_it(&file)), "{path}");
    }
}
