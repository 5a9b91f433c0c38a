#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| colfam_tests::fuzzing::mappings(input));
