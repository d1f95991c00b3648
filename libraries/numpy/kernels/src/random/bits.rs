//! The two sources of random bits.

const WORDS: usize = 624;
const PCG_MULTIPLIER: u128 = 0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645;

#[derive(Clone, Debug)]
pub enum Bits {
    Mt19937 {
        key: Box<[u32; WORDS]>,
        position: usize,
    },
    /// `spare` is the half of a word that a 32-bit draw left.
    Pcg64 {
        state: u128,
        increment: u128,
        spare: Option<u32>,
    },
}

fn twister_key(seed: u32) -> Box<[u32; WORDS]> {
    let mut key = Box::new([seed; WORDS]);
    for n in 1..WORDS {
        key[n] = (key[n - 1] ^ (key[n - 1] >> 30)).wrapping_mul(1_812_433_253).wrapping_add(n as u32);
    }
    key
}

impl Bits {
    pub fn twister(seed: u32) -> Self {
        Self::Mt19937 { key: twister_key(seed), position: WORDS }
    }

    pub fn twister_from_words(words: &[u32]) -> Self {
        let (mut key, mut at) = (twister_key(19_650_218), 1);
        let mut stir = |multiplier: u32, term: &dyn Fn(u32) -> u32| {
            key[at] =
                (key[at] ^ (key[at - 1] ^ (key[at - 1] >> 30)).wrapping_mul(multiplier)).wrapping_add(term(at as u32));
            at += 1;
            if at == WORDS {
                (key[0], at) = (key[WORDS - 1], 1);
            }
        };
        for (n, word) in words.iter().enumerate().cycle().take(WORDS.max(words.len())) {
            stir(1_664_525, &|_| word.wrapping_add(n as u32));
        }
        (1..WORDS).for_each(|_| stir(1_566_083_941, &u32::wrapping_neg));
        key[0] = 1 << 31;
        Self::Mt19937 { key, position: WORDS }
    }

    pub fn pcg(seed: u128, sequence: u128) -> Self {
        let increment = sequence << 1 | 1;
        let state = increment.wrapping_add(seed).wrapping_mul(PCG_MULTIPLIER).wrapping_add(increment);
        Self::Pcg64 { state, increment, spare: None }
    }

    pub fn next_u32(&mut self) -> u32 {
        match self {
            Self::Mt19937 { key, position } => {
                if *position >= WORDS {
                    for n in 0..WORDS {
                        let mixed = key[n] & 1 << 31 | key[(n + 1) % WORDS] & !(1 << 31);
                        key[n] = key[(n + 397) % WORDS] ^ (mixed >> 1) ^ ((mixed & 1) * 0x9908_b0df);
                    }
                    *position = 0;
                }
                let mut word = key[*position];
                *position += 1;
                word ^= word >> 11;
                word ^= (word << 7) & 0x9d2c_5680;
                word ^= (word << 15) & 0xefc6_0000;
                word ^ (word >> 18)
            }
            Self::Pcg64 { spare, .. } => spare.take().unwrap_or_else(|| {
                let word = self.next_u64();
                if let Self::Pcg64 { spare, .. } = self {
                    *spare = Some((word >> 32) as u32);
                }
                word as u32
            }),
        }
    }

    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        let Self::Pcg64 { state, increment, .. } = self else {
            return u64::from(self.next_u32()) << 32 | u64::from(self.next_u32());
        };
        *state = state.wrapping_mul(PCG_MULTIPLIER).wrapping_add(*increment);
        ((*state >> 64) as u64 ^ *state as u64).rotate_right((*state >> 122) as u32)
    }

    /// From zero up to, but not including, one.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        let bits = match self {
            Self::Mt19937 { .. } => u64::from(self.next_u32() >> 5) << 26 | u64::from(self.next_u32() >> 6),
            Self::Pcg64 { .. } => self.next_u64() >> 11,
        };
        bits.cast_signed() as f64 / (1_u64 << 53) as f64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_twister_gives_numpys_uniform_values() {
        assert_eq!(Bits::twister(0).uniform(), 0.548_813_503_927_324_8);
    }

    #[test]
    fn pcg_gives_numpys_uniform_values() {
        // What `SeedSequence(0)` generates.
        let words: [u128; 4] = [0xdb2cd7e7b0f478be, 0xabf4641a2c71ba49, 0x20c6ed6d9d7b8d41, 0x2c4099de223c39d4];
        assert_eq!(Bits::pcg(words[0] << 64 | words[1], words[2] << 64 | words[3]).uniform(), 0.636_961_687_321_454_3);
    }
}
