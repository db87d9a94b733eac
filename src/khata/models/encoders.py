"""The encoders and the encoder-decoders. The defaults and the names of modules are those of transformers."""

from khata.models.blocks import attention, layer_norm, linear, lm_head, mlp, patches, rms_norm, table, vector
from khata.models.decoders import FINAL_NORM, QKVO, crossing, sized
from khata.models.layout import Blocks, Family, Stack
from khata.models.sizes import Sizes

EMBEDDING_NORM = layer_norm().under("embedding")
WORDS = (table("embeddings.word_embeddings"), table("embeddings.position_embeddings", "positions"))
POOLER = linear("pooler.dense", d_out="pooler_output_size").under("pooler")
CLASSIFIER = linear("classifier", d_out="labels")
TAGGERS = {"ForTokenClassification": (CLASSIFIER,), "ForQuestionAnswering": (linear("qa_outputs", d_out="labels"),)}


def _masked_lm(transform: str, decoder: str, *, spare_bias: bool = True) -> Blocks:
    """BERT's head keeps a bias beside its decoder's. The two are one tensor only while the head is tied."""
    spare = vector("vocab", "head").when(lambda n: spare_bias and not n.holds("tied"))
    return linear(transform), layer_norm().under("head"), lm_head(decoder, bias=True), spare


def _is_gated(n: Sizes) -> bool:
    if "is_gated_act" not in n.config.absent:
        return n.holds("is_gated_act")
    return str(n.setting("feed_forward_proj")).startswith("gated-")


def _t5_stack(scope: str, *attentions: str) -> Stack:
    """Only a stack's first layer holds the table of relative-position biases, so it is counted once."""
    own, *cross = (attention(f"layer.{at}.{name}", "q k v o") for at, name in enumerate(attentions))
    dense = f"layer.{len(attentions)}.DenseReluDense"
    relative = table(f"{scope}.block.0.layer.0.SelfAttention.relative_attention_bias", "buckets", "heads")
    layer = (
        own,
        *(block.under("cross_attention") for block in cross),
        mlp(f"{dense}.wi_0 {dense}.wi_1 {dense}.wo").when(_is_gated),
        mlp(f"{dense}.wi {dense}.wo").when(lambda n: not _is_gated(n)),
        rms_norm(len(attentions) + 1),
    )
    before = table(f"{scope}.embed_tokens", tied=True), relative.under("relative_bias")
    return Stack(before, f"{scope}.block", layer, (rms_norm().under("final_norm"),), scope=scope)


def _bart_stack(scope: str, *attentions: str) -> Stack:
    """Untied, each stack has an embedding of its own as well as the shared one."""
    own, *cross = (attention(name, "q_proj k_proj v_proj out_proj", bias=True) for name in attentions)
    cross = [block.under("cross_attention") for block in cross]
    layer = own, *cross, mlp("fc1 fc2", bias=True), layer_norm(len(attentions) + 1)
    tokens, positions = (
        table(f"{scope}.embed_tokens", tied="tied"),
        table(f"{scope}.embed_positions", "positions", spare=2),
    )
    return Stack((tokens, positions, EMBEDDING_NORM), f"{scope}.layers", layer, scope=scope)


# The sizes run: vocabulary, width, layers, heads, feed-forward width, positions.
# fmt: off
_BERT_ATTENTION = "self.query self.key self.value output.dense"
_BERT = Stack(
    (*WORDS, table("embeddings.token_type_embeddings", "segments"), EMBEDDING_NORM), "encoder.layer",
    (attention("attention", _BERT_ATTENTION, bias=True),
     *crossing(_BERT_ATTENTION), mlp("intermediate.dense output.dense", bias=True), layer_norm(2)))
_BERT_LM = _masked_lm("cls.predictions.transform.dense", "cls.predictions.decoder")
_T5_HEAD = lm_head(tied=lambda n: n.holds("tied") or n.config.at("tie_word_embeddings") is None)  # null ties it too
_ROBERTA_HEADS = {
    "Model": (POOLER,), "ForMaskedLM": _masked_lm("lm_head.dense", "lm_head.decoder"), **TAGGERS,
    "ForSequenceClassification": (linear("classifier.dense"), linear("classifier.out_proj", d_out="labels"))}


def _bert_like(name: str, vocab: int, heads: dict[str, Blocks]) -> Family:
    defaults = sized(vocab, 768, 12, 12, 3072, 512, segments=2, add_cross_attention=False)
    return Family(name, defaults, (_BERT,), heads, caches=False)


ENCODERS = {
    "bert": _bert_like("Bert", 30522, {
        "Model": (POOLER,), "ForMaskedLM": _BERT_LM, "ForSequenceClassification": (POOLER, CLASSIFIER), **TAGGERS,
        "ForPreTraining": (POOLER, *_BERT_LM, linear("cls.seq_relationship", d_out=2))}),
    "roberta": _bert_like("Roberta", 50265, _ROBERTA_HEADS),
    "xlm-roberta": _bert_like("XLMRoberta", 30522, _ROBERTA_HEADS),
    "distilbert": Family(
        "DistilBert", sized(30522, 768, 6, 12, 3072, 512),
        (Stack((*WORDS, EMBEDDING_NORM), "transformer.layer",
               (attention("attention", "q_lin k_lin v_lin out_lin", bias=True), mlp("ffn.lin1 ffn.lin2", bias=True),
                layer_norm(2))),),
        {"Model": (), "ForMaskedLM": _masked_lm("vocab_transform", "vocab_projector", spare_bias=False),
         "ForSequenceClassification": (linear("pre_classifier"), CLASSIFIER), **TAGGERS},
        {"width": "hidden_size dim", "layers": "num_hidden_layers n_layers", "heads": "num_attention_heads n_heads",
         "ffn": "hidden_dim"},
        caches=False),
    "vit": Family(
        "ViT", {"width": 768, "layers": 12, "heads": 12, "head_dim": None, "ffn": 3072, "channels": 3, "image": 224,
                "image_across": None, "patch": 16, "patch_across": None, "qkv_bias": True, "pooler_output_size": None,
                "labels": 2},
        (Stack((patches("embeddings.patch_embeddings.projection"),), "layers",
               (attention("attention", QKVO, bias="qkv_bias", out_bias=True), mlp("mlp.fc1 mlp.fc2", bias=True),
                layer_norm(2)),
               (FINAL_NORM,)),),
        {"Model": (POOLER,), "ForImageClassification": (CLASSIFIER.when("labels"),)}, caches=False),
    "t5": Family(
        "T5", {"vocab": 32128, "width": 512, "layers": 6, "decoder_layers": 6, "heads": 8, "head_dim": 64, "ffn": 2048,
               "buckets": 32, "feed_forward_proj": "relu", "is_gated_act": False, "tied": True},
        (_t5_stack("encoder", "SelfAttention"), _t5_stack("decoder", "SelfAttention", "EncDecAttention")),
        {"ForConditionalGeneration": (_T5_HEAD,), "WithLMHeadModel": (_T5_HEAD,), "Model": ()},
        {"width": "hidden_size d_model", "layers": "num_hidden_layers num_layers", "ffn": "d_ff",
         "decoder_layers": "num_decoder_layers num_layers", "heads": "num_attention_heads num_heads",
         "head_dim": "head_dim d_kv", "buckets": "relative_attention_num_buckets"},
        shared=(table("shared"),)),
    "bart": Family(
        "Bart", sized(50265, 1024, 12, 16, 4096, 1024, labels=3, decoder_layers=12, decoder_heads=16, decoder_ffn=4096),
        (_bart_stack("encoder", "self_attn"), _bart_stack("decoder", "self_attn", "encoder_attn")),
        {"ForConditionalGeneration": (lm_head(),), "Model": (),
         "ForSequenceClassification": (linear("classification_head.dense"),
                                       linear("classification_head.out_proj", d_out="labels"))},
        {"width": "hidden_size d_model", "layers": "num_hidden_layers encoder_layers", "ffn": "encoder_ffn_dim",
         "heads": "num_attention_heads encoder_attention_heads", "decoder_heads": "decoder_attention_heads",
         "decoder_ffn": "decoder_ffn_dim"},
        shared=(table("shared"),)),
}
# fmt: on
