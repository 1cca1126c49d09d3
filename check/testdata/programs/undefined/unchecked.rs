fn main() {
    let v = [1u32, 2, 3];
    let past = unsafe { *v.as_ptr().add(std::hint::black_box(3)) }; // out of bounds
    println!("{past}");
}
