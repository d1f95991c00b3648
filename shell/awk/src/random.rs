//! `rand()`, with the numbers that gawk gives for a seed: those of BSD's `random`, drawn through a shuffled pool.

const DEGREE: usize = 63;
const POOL: usize = 512;
/// One more than the largest draw.
const RANGE: f64 = 2_147_483_648.0;

pub(super) struct Random {
    /// An additive generator: each word in turn gains the one before it.
    words: [u32; DEGREE],
    position: usize,
    pool: [u32; POOL],
    last: u32,
}

impl Random {
    pub fn new(seed: u32) -> Self {
        let mut words = [seed; DEGREE];
        for index in 1..DEGREE {
            // Park and Miller's generator, which would never leave zero.
            let previous = if words[index - 1] == 0 { 123_459_876 } else { words[index - 1].cast_signed() };
            words[index] = (i64::from(previous) * 16_807).rem_euclid(i32::MAX.into()) as u32;
        }
        let mut random = Self { words, position: 0, pool: [0; POOL], last: 0 };
        random.pool = std::array::from_fn(|_| random.step());
        random.last = random.step();
        for _ in 0..10 * DEGREE {
            random.draw();
        }
        random
    }

    fn step(&mut self) -> u32 {
        let before = self.words[self.position];
        self.position = if self.position + 1 == DEGREE { 0 } else { self.position + 1 };
        self.words[self.position] = self.words[self.position].wrapping_add(before);
        self.words[self.position] >> 1
    }

    fn draw(&mut self) -> f64 {
        let fresh = self.step();
        self.last = std::mem::replace(&mut self.pool[self.last as usize % POOL], fresh);
        self.last.into()
    }

    /// From 0 up to, but not including, 1.
    pub fn fraction(&mut self) -> f64 {
        loop {
            // The detour through a half rounds as gawk does.
            let fraction = (0.5 + (self.draw() / RANGE + self.draw()) / RANGE) - 0.5;
            if fraction < 1.0 {
                return fraction;
            }
        }
    }
}
