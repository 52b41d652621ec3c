"""Real architectures with very few weights, and a hub on loopback that serves them.

They are for tests of training and evaluation, which would take minutes on the published models.
"""

import contextlib
import functools
import hashlib
import os
import string
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import torch
import transformers
from huggingface_hub import constants, hf_hub_download
from tokenizers import ByteLevelBPETokenizer, SentencePieceBPETokenizer, Tokenizer
from tokenizers.processors import TemplateProcessing

from labelled import HUMAN_PARAGRAPHS, MACHINE_PARAGRAPHS
from samples import MACHINE_SENTENCES, ROOT

BERT, LLAMA, NEOX, PHI, T5 = (f"tiny/{name}" for name in ("bert", "llama", "neox_1", "phi", "t5"))
COMMIT = "1" * 40
DIGIT = 6
"""The only digit that the causal models have been taught to write."""

_END = "<|endoftext|>"
_PROSE = [*HUMAN_PARAGRAPHS, *MACHINE_PARAGRAPHS, *MACHINE_SENTENCES]
# On CPUs with bfloat16, bitsandbytes needs widths that are multiples of its block of 64.
_SIZES = {"hidden_size": 64, "intermediate_size": 64, "num_attention_heads": 2}


def published(name):
    """The folder of a real model. Ask for it before the hub is replaced."""
    files = "config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"
    (folder,) = {os.path.dirname(hf_hub_download(name, file)) for file in files}
    return folder


def _bert(folder):
    tokenizer = Tokenizer.from_file(str(ROOT / "models/fast/tokenizer.json"))
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=tokenizer, cls_token="[CLS]", sep_token="[SEP]", pad_token="[PAD]"
    ).save_pretrained(folder)
    config = transformers.BertConfig(
        num_hidden_layers=2, hidden_dropout_prob=0.0, initializer_range=0.1, **_SIZES
    )
    transformers.BertModel(config).save_pretrained(folder)


def _causal(kind, folder, heads=2, **settings):
    """It learns the machine sentences by heart, so that they surprise it less than human ones."""
    learnt = ByteLevelBPETokenizer()
    learnt.train_from_iterator(_PROSE, 1500, special_tokens=[_END], show_progress=False)
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(learnt.to_str()), eos_token=_END
    )
    tokenizer.chat_template = "{% for message in messages %}{{ message.content }}\n{% endfor %}"
    tokenizer.save_pretrained(folder)
    sizes = _SIZES | {"num_attention_heads": heads, "num_hidden_layers": 4}
    config = kind(vocab_size=len(tokenizer), bos_token_id=0, eos_token_id=0, **sizes)
    network = transformers.AutoModelForCausalLM.from_config(config)
    ids = torch.tensor([tokenizer.encode(f"{_END}{' '.join(MACHINE_SENTENCES)} {DIGIT}")])
    optimizer = torch.optim.Adam(network.parameters(), 5e-3)
    for _ in range(40):
        network(ids, labels=ids).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    # As in the published config.json files, which an older transformers wrote.
    vars(network.config).update(settings)
    network.save_pretrained(folder)


def _t5(folder):
    tokenizer, special = SentencePieceBPETokenizer(), ["<pad>", "</s>", "<unk>"]
    tokenizer.train_from_iterator(
        [*_PROSE, string.printable], 1000, 1, special, show_progress=False
    )
    tokenizer.post_processor = TemplateProcessing("$A </s>", special_tokens=[("</s>", 1)])
    # The feed-forward layers are just large enough to be rounded coarsely, as t5-small's are.
    sizes = {"d_model": 64, "d_kv": 16, "d_ff": 160, "num_layers": 1, "num_heads": 4}
    config = transformers.T5Config(vocab_size=1000, decoder_start_token_id=0, **sizes)
    transformers.T5ForConditionalGeneration(config).save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        name, _, rest = self.path[1:].partition("/resolve/")
        path = self.server.folder(name) / rest.partition("/")[2] if rest else None
        body = path.read_bytes() if path and path.is_file() else b""
        self.send_response(200 if body else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("Content-Length", len(body))
        if not body:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.end_headers()
        return body

    def do_GET(self):
        self.wfile.write(self.do_HEAD())

    def log_message(self, *_):
        pass


@contextlib.contextmanager
def hub(root):
    """`folder(name)` of the server is a model's folder. Each is made when it is first asked for."""
    makers = {
        BERT: _bert,
        LLAMA: functools.partial(_causal, transformers.LlamaConfig, rope_theta=10_000),
        NEOX: functools.partial(_causal, transformers.GPTNeoXConfig),
        PHI: functools.partial(
            _causal, transformers.PhiConfig, heads=1, rope_theta=10_000, bos_token_id=None
        ),
        T5: _t5,
    }

    @functools.cache
    def folder(name):
        if name in makers:
            with torch.random.fork_rng():
                torch.manual_seed(0)
                makers[name](root / name)
        return root / name

    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.folder, server.cache = folder, root / "cache"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def use(server, monkeypatch):
    """This process then has `server` for its hub, and a cache that holds nothing else."""
    address = f"http://127.0.0.1:{server.server_port}"
    template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(server.cache / "hub"))
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(server.cache / "assets"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
