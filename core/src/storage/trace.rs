//! The record of what a read touched, written by the reader as it decodes.

use std::collections::{BTreeMap, BTreeSet};

use colfam_protocol::{Cost, FamilyCost};

use super::file::FileId;
use super::sstable::SsTable;

/// One bit for each block of each file that was read, so its size does not grow with the work done.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    blocks: BTreeMap<FileId, Vec<u64>>,
    /// Files that a Bloom filter has ruled out at least once.
    spared: BTreeSet<FileId>,
    bloom_skips: u64,
    pub cells_examined: u64,
    pub cells_returned: u64,
}

/// How much of some files was read.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub files: u64,
    pub blocks: u64,
    pub bytes: u64,
}

impl Trace {
    pub fn note_block(&mut self, file: FileId, block: usize) {
        *self.word(file, block / 64) |= 1 << (block % 64);
    }

    pub fn note_spared(&mut self, file: FileId) {
        self.spared.insert(file);
        self.bloom_skips += 1;
    }

    pub fn was_spared(&self, file: FileId) -> bool {
        self.spared.contains(&file)
    }

    pub fn has_block(&self, file: FileId, block: usize) -> bool {
        let word = self.blocks.get(&file).and_then(|words| words.get(block / 64));
        word.is_some_and(|word| word >> (block % 64) & 1 == 1)
    }

    pub fn absorb(&mut self, other: &Trace) {
        for (&file, words) in &other.blocks {
            for (index, word) in words.iter().enumerate() {
                *self.word(file, index) |= word;
            }
        }
        self.spared.extend(&other.spared);
        self.bloom_skips += other.bloom_skips;
        self.cells_examined += other.cells_examined;
        self.cells_returned += other.cells_returned;
    }

    /// The counts alone. Only the owner of the files can add what was read from them.
    pub fn cost(&self) -> Cost {
        let Trace { bloom_skips, cells_examined, cells_returned, .. } = *self;
        Cost { bloom_skips, cells_examined, cells_returned, ..Cost::default() }
    }

    pub fn usage<'a>(&self, files: impl Iterator<Item = &'a SsTable>) -> Usage {
        let mut usage = Usage::default();
        for (file, words) in files.filter_map(|file| Some((file, self.blocks.get(&file.id)?))) {
            usage.files += 1;
            for (index, &word) in words.iter().enumerate().filter(|(_, word)| **word != 0) {
                for bit in (0..64).filter(|bit| word >> bit & 1 == 1) {
                    usage.blocks += 1;
                    usage.bytes += file.blocks[index * 64 + bit].size();
                }
            }
        }
        usage
    }

    fn word(&mut self, file: FileId, index: usize) -> &mut u64 {
        let words = self.blocks.entry(file).or_default();
        if words.len() <= index {
            words.resize(index + 1, 0);
        }
        &mut words[index]
    }
}

impl Usage {
    pub fn of_family(self, table: &str, family: &str) -> FamilyCost {
        let Usage { files: files_read, blocks: blocks_read, bytes: bytes_read } = self;
        FamilyCost {
            table: table.into(),
            family: family.into(),
            files_read,
            blocks_read,
            bytes_read,
        }
    }
}
