//! An index of rows by the hashes of their keys, with open addressing.

use crate::runtime::prefetch::prefetch;

const FIRST_BITS: u32 = 6;
/// Fewer slots are kept a quarter full at most, since a collision costs more than the room does. More are half full.
const ROOMY_BITS: u32 = 20;
/// How far ahead of its use a slot is asked for.
const AHEAD: usize = 16;

pub struct Hashed {
    /// The top bits of a hash choose the slot. It holds the other bits above the row's position plus one, or zero.
    slots: Vec<u32>,
    bits: u32,
    /// Of each row, so that growing reads no keys.
    hashes: Vec<u32>,
}

/// How far a search has got.
pub struct Probe {
    hash: u32,
    slot: usize,
}

fn capacity(bits: u32) -> usize {
    1 << (bits - if bits <= ROOMY_BITS { 2 } else { 1 })
}

impl Hashed {
    /// Of rows with distinct keys.
    pub fn of(hashes: Vec<u32>) -> Hashed {
        let bits = (FIRST_BITS..u32::BITS).find(|&bits| capacity(bits) > hashes.len());
        let bits = bits.expect("a partition has fewer than a thousand million keys");
        let mut index = Hashed { slots: vec![0; 1 << bits], bits, hashes: Vec::new() };
        for (position, &hash) in hashes.iter().enumerate() {
            hashes.get(position + AHEAD).inspect(|later| index.prefetch(**later));
            let mut slot = index.probe(hash).slot;
            while index.slots[slot] != 0 {
                slot = (slot + 1) & (index.slots.len() - 1);
            }
            index.slots[slot] = hash << bits | (position as u32 + 1);
        }
        Hashed { hashes, ..index }
    }

    #[inline(always)]
    pub fn probe(&self, hash: u32) -> Probe {
        Probe { hash, slot: (hash >> (u32::BITS - self.bits)) as usize }
    }

    /// The position of the next row that may have the key.
    #[inline(always)]
    pub fn candidate(&self, probe: &mut Probe) -> Option<usize> {
        loop {
            let entry = self.slots[probe.slot];
            if entry == 0 {
                return None;
            }
            probe.slot = (probe.slot + 1) & (self.slots.len() - 1);
            let following = entry ^ probe.hash << self.bits;
            if following >> self.bits == 0 {
                return Some(following as usize - 1);
            }
        }
    }

    /// Adds the next row, whose probe has run out of candidates. Gives whether the index must now grow.
    #[inline(always)]
    pub fn add(&mut self, probe: Probe) -> bool {
        self.hashes.push(probe.hash);
        self.slots[probe.slot] = probe.hash << self.bits | self.hashes.len() as u32;
        self.hashes.len() >= capacity(self.bits)
    }

    #[cold]
    pub fn grow(&mut self) {
        self.slots = Vec::new();
        *self = Hashed::of(std::mem::take(&mut self.hashes));
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        prefetch(self.slots.as_ptr().wrapping_add(self.probe(hash).slot));
    }

    /// The position of the row that most likely has the key, found without a branch.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> u32 {
        (self.slots[self.probe(hash).slot] & ((1 << self.bits) - 1)).saturating_sub(1)
    }
}
