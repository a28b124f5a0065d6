//! Structure-of-arrays storage: each field in an array of its own, so that the compiler vectorises loops over
//! them.
//!
//! A loop vectorises only if the columns that it writes are all equally wide, and apart from those it reads.

use glam::DVec3;

/// `N` values of one type. A read that uses only some fields loads only those.
pub trait Columnar<const N: usize>: Copy {
    type Columns: Copy;
    const BLANK: Self::Columns;

    fn read(columns: &Self::Columns, row: usize) -> Self;
    fn write(self, columns: &mut Self::Columns, row: usize);
}

#[derive(Clone, Copy)]
pub struct Columns<T: Columnar<N>, const N: usize>(T::Columns);

impl<T: Columnar<N>, const N: usize> Columns<T, N> {
    pub const BLANK: Self = Self(T::BLANK);

    #[inline(always)]
    pub fn get(&self, row: usize) -> T {
        T::read(&self.0, row)
    }

    #[inline(always)]
    pub fn set(&mut self, row: usize, value: T) {
        value.write(&mut self.0, row);
    }
}

/// `columnar!(f32 = 0.0)` for a single value, and `columnar!(Ray { origin: DVec3, .. })` for a struct.
macro_rules! columnar {
    ($type:ty = $blank:expr) => {
        impl<const N: usize> $crate::columns::Columnar<N> for $type {
            type Columns = [Self; N];
            const BLANK: [Self; N] = [$blank; N];

            #[inline(always)]
            fn read(columns: &[Self; N], row: usize) -> Self {
                columns[row]
            }

            #[inline(always)]
            fn write(self, columns: &mut [Self; N], row: usize) {
                columns[row] = self;
            }
        }
    };
    ($type:ty { $($field:tt: $field_type:ty),* }) => {
        impl<const N: usize> $crate::columns::Columnar<N> for $type {
            type Columns = ($(<$field_type as $crate::columns::Columnar<N>>::Columns,)*);
            const BLANK: Self::Columns = ($(<$field_type as $crate::columns::Columnar<N>>::BLANK,)*);

            #[inline(always)]
            fn read(($($field,)*): &Self::Columns, row: usize) -> Self {
                Self { $($field: <$field_type as $crate::columns::Columnar<N>>::read($field, row)),* }
            }

            #[inline(always)]
            fn write(self, ($($field,)*): &mut Self::Columns, row: usize) {
                $(<$field_type as $crate::columns::Columnar<N>>::write(self.$field, $field, row);)*
            }
        }
    };
}
pub(crate) use columnar;

columnar!(f32 = 0.0);
columnar!(f64 = 0.0);
columnar!(DVec3 { x: f64, y: f64, z: f64 });

impl<T: Columnar<N> + Default, const LENGTH: usize, const N: usize> Columnar<N> for [T; LENGTH] {
    type Columns = [T::Columns; LENGTH];
    const BLANK: Self::Columns = [T::BLANK; LENGTH];

    #[inline(always)]
    fn read(columns: &Self::Columns, row: usize) -> Self {
        let mut values = [T::default(); LENGTH];
        for (value, columns) in values.iter_mut().zip(columns) {
            *value = T::read(columns, row);
        }
        values
    }

    #[inline(always)]
    fn write(self, columns: &mut Self::Columns, row: usize) {
        for (value, columns) in self.iter().zip(columns) {
            value.write(columns, row);
        }
    }
}

/// Stored as wide as an f64, so that it matches the columns beside it.
impl<const N: usize> Columnar<N> for bool {
    type Columns = [u64; N];
    const BLANK: [u64; N] = [0; N];

    #[inline(always)]
    fn read(columns: &[u64; N], row: usize) -> Self {
        columns[row] != 0
    }

    #[inline(always)]
    fn write(self, columns: &mut [u64; N], row: usize) {
        columns[row] = self.into();
    }
}

impl<A: Columnar<N>, B: Columnar<N>, const N: usize> Columnar<N> for (A, B) {
    type Columns = (A::Columns, B::Columns);
    const BLANK: Self::Columns = (A::BLANK, B::BLANK);

    #[inline(always)]
    fn read(columns: &Self::Columns, row: usize) -> Self {
        (A::read(&columns.0, row), B::read(&columns.1, row))
    }

    #[inline(always)]
    fn write(self, columns: &mut Self::Columns, row: usize) {
        self.0.write(&mut columns.0, row);
        self.1.write(&mut columns.1, row);
    }
}
