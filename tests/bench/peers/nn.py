"""Causal attention."""

from typing import Any

from libraries import Array, peer


@peer("attention_prompt", "PyTorch")
@peer("attention_token", "PyTorch")
@peer("attention_token_f16", "PyTorch")
def attended(library: Any, queries: Array, keys: Array, values: Array) -> Array:
    # PyTorch aligns its causal mask at the first key, so one query goes without.
    return library.xp.nn.functional.scaled_dot_product_attention(
        queries, keys, values, is_causal=queries.shape[-2] > 1, enable_gqa=True
    )
