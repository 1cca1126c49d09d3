use std::collections::{HashMap, VecDeque};
use std::fmt;
use std::rc::Rc;

#[derive(Debug, Clone, PartialEq)]
enum Shape { Dot, Line(u8, u64), Named { name: String } }

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result { write!(f, "<{:?}>", self) }
}

thread_local!(static NOTE: String = "note".repeat(2));

fn main() {
    let mut counts = HashMap::new();
    for word in "the cat and the dog and the bird, écrit".split(' ') {
        *counts.entry(word.to_uppercase()).or_insert(0) += 1;
    }
    let mut sorted: Vec<_> = counts.into_iter().collect();
    sorted.sort_by(|a, b| b.1.cmp(&a.1).then(a.0.cmp(&b.0)));
    println!("{:?} {}", sorted, std::env::args().count());

    let (mut a, mut b) = (Shape::Line(1, 2), Shape::Named { name: "n".into() });
    std::mem::swap(&mut a, &mut b);
    let queue: VecDeque<Rc<dyn fmt::Display>> = [Rc::new(a) as Rc<dyn fmt::Display>, Rc::new(b), Rc::new(Shape::Dot), Rc::new(0.1f32)].into();
    queue.iter().for_each(|s| print!("{s} "));
    NOTE.with(|n| println!("{n} {:?} {}", "12x".parse::<i32>(), u128::MAX / 7));

    let caught = std::panic::catch_unwind(|| if std::hint::black_box(true) { panic!("number {}", 7) });
    println!("{:?}", caught.unwrap_err().downcast_ref::<String>());
    std::process::exit(4);
}
