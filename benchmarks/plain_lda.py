"""The script that `evenmark organize` is timed against: janome's nouns, gensim's LDA, neighbours.

python -m benchmarks.plain_lda ITEMS.jsonl TOPICS PASSES
"""

import json
import sys
from pathlib import Path

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import LdaModel
from janome.tokenizer import Tokenizer


def main(path: str, topics: str, passes: str) -> None:
    tokenizer, texts = Tokenizer(), []
    for line in Path(path).read_bytes().splitlines():
        item = json.loads(line)
        tokens = tokenizer.tokenize(" ".join([item["stem"], *item["choices"]]))
        texts.append([token.surface for token in tokens if token.part_of_speech.startswith("名詞")])
    words = Dictionary(texts)
    corpus = [words.doc2bow(text) for text in texts]
    model = LdaModel(corpus, int(topics), words, passes=int(passes), random_state=1)
    theta = model.inference(corpus)[0]
    theta /= np.linalg.norm(theta, axis=1, keepdims=True)
    print(np.argpartition(-theta @ theta.T, 20, axis=1)[:, :21].shape)


if __name__ == "__main__":
    main(*sys.argv[1:])
