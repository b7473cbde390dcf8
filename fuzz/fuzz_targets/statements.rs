//! No tokens make a macro panic or hang.
#![no_main]

// A procedural macro crate cannot be linked, so its modules are compiled here.
#[path = "../../tensor-macros/src"]
mod macros {
    pub mod ast;
    pub mod check;
    pub mod checked;
    pub mod emit;
    pub mod expand;
    pub mod limits;
    pub mod lower;
    pub mod parse;
    pub mod program;
    pub mod rust;
    pub mod suggest;
}

use macros::{ast, check, checked, emit, expand, limits, lower, parse, program, rust, suggest};
use proc_macro2::{Delimiter, Group, TokenStream};

/// Whole operands and attributes among single tokens, so that many inputs get past the checks.
const WORDS: &str = r#"a b c s i j k _ α r#in self let mut conj sum as 0 1 2 -1 -2 0.5 1e999 2u8 'a 'x' "ij,jk" "ii->" "...é"
    = += -= := + - * * * / ; ; , : :: . .. ? & # ! ^ < > | => Vec<_> order sizes serial workspace backend
    a[i,j] b[j,k] c[i,k] a[j,i] a[i,i] v[i] v[j] v[k] z[] a[-1,1] b[1,-2] c[..] [..] [i,j] [i] a[i,{n}] e[n][i,j] self.a[i,k]
    *a[i,j] *b[j,k] *v[k] *v[i] /s /2 sum[k] sum[i,j] #[order(j,k)] #[sizes(i=2,_=chi^2)] #![serial] #[sizes(i*=0)]
    *= /= if else && || == <= in exp max min wrap pad f .sqrt() .powi(2) .powi(n) .re .0 .f .max #i #delta[i,j] #epsilon[i,j,k]
    max[j] prod[k] argmin[i] det[i;j] inv[i;j] (a[i,j]) (v[i]) (v[j]) (a[i,k]*b[k,j]+v[j]) {v[i]} {0} (#i)as(f64) /v[i] /v[k] /(v[i]-v[j])
    v[i+1] v[2*i-k] v[wrap(i+j)] a[pad(i-{n}),j] v[p[i]] a[p[i,j],k] a[(i,j),k] [(i,j)] x[..] *x[..] sum[..] *#delta[j,k]
    c[i,j]= c[i]= c[i]*= c[p[i]]+= c[i+k]+= [i]= [i,j]= +a[i,j] +v[i] +c[i,j] *exp(v[k]) #[interior] #[extent(k=3)] #[extent(i=n)] ;a ;v
    let(u[i,k],s[k],v[k,j])=svd let(q[k,i],_[(j,k)])=qr ([k],[i,k],[])=eigh[i;j] expm[i;j] inv[i,j;k] (a[i,j],n) #![tape(&t)]"#;

fn tokens(bytes: &mut impl Iterator<Item = u8>, words: &[TokenStream], depth: usize) -> TokenStream {
    let mut stream = TokenStream::new();
    while let Some(byte) = bytes.next() {
        let delimiter = match byte {
            240..244 if depth > 0 => break,
            244..249 => Delimiter::Parenthesis,
            249..252 => Delimiter::Bracket,
            252..254 => Delimiter::Brace,
            254.. => Delimiter::None,
            _ => {
                stream.extend(words[usize::from(byte) % words.len()].clone());
                continue;
            }
        };
        stream.extend([Group::new(delimiter, tokens(bytes, words, depth + 1))]);
    }
    stream
}

thread_local! {
    static LEXED: Vec<TokenStream> = WORDS.split_whitespace().map(|word| word.parse().unwrap()).collect();
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, input @ ..] = input else { return };
    let body = LEXED.with(|words| tokens(&mut input.iter().copied().take(512), words, 0));
    let macros = [expand::tensor, expand::try_tensor, expand::einsum, expand::explain, expand::grad];
    macros[usize::from(*choice) % macros.len()](quote::quote!(::einsmith; #body));
});
