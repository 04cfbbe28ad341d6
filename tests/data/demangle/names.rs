#![feature(adt_const_params, unsized_const_params)]
#![allow(incomplete_features, uncommon_codepoints)]
use std::marker::ConstParamTy;

#[derive(ConstParamTy, PartialEq, Eq)]
pub struct Point { x: i8, y: (u8,) }
pub struct Cart<T>(T);
pub trait Total { fn total(&self) -> u8 { 1 } }
impl<T> Total for Cart<T> {}
impl<T> Cart<T> { fn größe(&self) -> u8 { (|| 2)() } }
impl<T> Drop for Cart<T> { fn drop(&mut self) {} }
fn of<T: ?Sized>() {}
fn scalars<const A: i32, const B: bool, const C: char, const D: u128>() {}
fn text<const S: &'static str>() {}
fn point<const P: Point, const A: [u8; 2]>() {}
fn 価格の計算() {}

pub fn all() {
    Cart(1u8).total();
    Cart("a").größe();
    of::<(&mut [u16; 3], *const [f64], (), (char,))>();
    of::<for<'a> unsafe extern "C" fn(&'a str, ...) -> *mut &'a i128>();
    of::<dyn for<'a> Fn(&'a u8) -> bool + Send>();
    scalars::<-7, true, '\n', { 1 << 100 }>();
    text::<"a\"é">();
    point::<{ Point { x: -1, y: (2,) } }, { [3, 4] }>();
    価格の計算();
}
