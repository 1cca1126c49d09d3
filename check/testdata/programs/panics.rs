use std::collections::BTreeMap;

struct Noisy(u32);

impl Drop for Noisy {
    fn drop(&mut self) {
        println!("drop {}", self.0);
    }
}

fn main() {
    let mut v: Vec<u32> = (0..50).map(|n| n * 7919 % 53).collect();
    v.sort();
    let squares: BTreeMap<u32, String> = v.iter().map(|&n| (n, format!("{:>4}", n * n))).collect();
    println!("{} {:?} {:x} {}", squares[&v[3]], &v[..4], v[49], 1.5);
    let _outer = Noisy(1);
    let at = std::hint::black_box(70);
    println!("{}", v[at]);
}
