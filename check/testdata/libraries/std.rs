//! What common uses of Rust's standard library instantiate.
use std::collections::{BTreeMap, BinaryHeap, LinkedList, VecDeque};

pub struct Padded { pub tag: u8, pub value: u32 }
pub struct Record { pub kind: u16, pub key: u64, pub live: bool }
pub enum Tree { Leaf(i32), Negate(Box<Tree>), Sum(Box<Tree>, Box<Tree>) }

macro_rules! export { ($($f:item)*) => { $(#[no_mangle] $f)* } }

export! {
pub fn swap_padded(a: &mut Padded, b: &mut Padded) { std::mem::swap(a, b) }
pub fn swap_records(a: &mut Record, b: &mut Record) { std::mem::swap(a, b) }
pub fn swap_options(a: &mut Option<u32>, b: &mut Option<u32>) { std::mem::swap(a, b) }
pub fn swap_at(v: &mut [Padded], i: usize, j: usize) { v.swap(i, j) }
pub fn replace_array(a: &mut [u16; 4], b: &[u16; 4]) -> [u16; 4] { std::mem::replace(a, *b) }
pub fn reverse(v: &mut [Record]) { v.reverse() }
pub fn rotate(v: &mut [u32], n: usize) { v.rotate_left(n) }
pub fn sort(v: &mut [u32]) { v.sort_unstable() }
pub fn search(v: &[i64], k: i64) -> Result<usize, usize> { v.binary_search(&k) }
pub fn greatest(v: &[i32]) -> Option<i32> { v.iter().copied().max() }
pub fn dedup(v: &mut Vec<u16>) { v.dedup() }
pub fn retain(v: &mut Vec<Record>) { v.retain(|r| r.live && r.kind != 9) }
pub fn insert(v: &mut Vec<u64>, i: usize, x: u64) { v.insert(i, x) }
pub fn take(v: &mut Vec<Padded>, i: usize) -> Padded { v.swap_remove(i) }
pub fn evens(v: &[u32]) -> Vec<u32> { v.iter().copied().filter(|x| x % 2 == 0).collect() }
pub fn parse(s: &str) -> Option<i32> { s.parse().ok() }
pub fn trim(s: &str) -> &str { s.trim() }
pub fn words(s: &str) -> usize { s.split_whitespace().count() }
pub fn setting(s: &str) -> Option<(&str, &str)> { s.split_once('=') }
pub fn keyword(s: &str) -> u8 { match s { "if" => 1, "while" => 2, "return" => 3, _ => 0 } }
pub fn same_letters(a: &str, b: &str) -> bool { a.eq_ignore_ascii_case(b) }
pub fn push_char(s: &mut String, c: char) { s.push(c) }
pub fn pop_char(s: &mut String) -> Option<char> { s.pop() }
pub fn heap_push(h: &mut BinaryHeap<u32>, x: u32) { h.push(x) }
pub fn heap_pop(h: &mut BinaryHeap<u32>) -> Option<u32> { h.pop() }
pub fn deque_push(d: &mut VecDeque<u32>, x: u32) { d.push_front(x) }
pub fn deque_remove(d: &mut VecDeque<u32>, i: usize) -> Option<u32> { d.remove(i) }
pub fn list_pop(l: &mut LinkedList<u32>) -> Option<u32> { l.pop_back() }
pub fn map_get(m: &BTreeMap<u32, u32>, k: u32) -> Option<u32> { m.get(&k).copied() }
pub fn map_insert(m: &mut BTreeMap<u32, u32>, k: u32, v: u32) -> Option<u32> { m.insert(k, v) }
pub fn apply(f: &dyn Fn(u32) -> Option<u32>, x: u32) -> u32 { f(x).filter(|y| *y > x).unwrap_or(0) }
pub fn evaluate(t: &Tree) -> i32 {
    match t {
        Tree::Leaf(n) => *n,
        Tree::Negate(a) => evaluate(a).saturating_neg(),
        Tree::Sum(a, b) => evaluate(a).wrapping_add(evaluate(b)),
    }
}
}
