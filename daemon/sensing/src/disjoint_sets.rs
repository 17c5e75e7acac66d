//! Union-find.

/// The numbers from 0 up to some count, in sets that can be joined. A set's root is its lowest number.
pub(crate) struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    #[inline]
    pub fn root(&mut self, mut number: usize) -> usize {
        while self.0[number] != number {
            self.0[number] = self.0[self.0[number]];
            number = self.0[number];
        }
        number
    }

    #[inline]
    pub fn join(&mut self, one: usize, other: usize) {
        let [one, other] = [self.root(one), self.root(other)];
        self.0[one.max(other)] = one.min(other);
    }
}
