"""Command lines that follow the release's manual. They run beside a copy of inputs/."""

TABLE = "--column id=Ref --column text=Wording --column keyphrases=Tags --dates dmy"
EVALUATE = "evaluate notes.jsonl other-tool.csv titles.jsonl"
CORPUS_FORMATS = ("jsonl", "csv", "xlsx", "keys", "bio", "brat", "labelstudio", "doccano")

# Their output follows from the input and the manual's formulas, so it must not change.
EXACT = [
    EVALUATE,
    f"{EVALUATE} --format json --protocol exact --cutoff 5 --present-only --test t",
    f"{EVALUATE} --format csv --protocol approximate --baseline titles.jsonl --test wilcoxon",
    f"{EVALUATE} --format latex --protocol word --split train",
    f"{EVALUATE} --format markdown --protocol stemmed --test randomisation",
    f"{EVALUATE} --format xlsx",
    f"convert letters.csv {TABLE}",
    *(f"convert notes.jsonl --format {name}" for name in CORPUS_FORMATS),
    "convert notes.jsonl --format csv --answers --split train",
    "agreement notes.jsonl --match key --format table",
    "agreement notes.jsonl --match lowercase --format json",
    "aggregate notes.jsonl --rule union",
    "aggregate notes.jsonl --rule votes --threshold 2",
    "aggregate answers.jsonl --rule share --threshold 50",
    "aggregate notes.jsonl --rule levels --threshold 1",
    "aggregate answers.jsonl --rule weighted --threshold 50",
]
# Their output comes from methods, which may improve.
RANKED = [
    "extract notes.jsonl --format jsonl --split train --jobs 2 --top 5",
    "extract notes.jsonl --format csv --method singlerank --param window=4 --param longest=3",
    f"extract letters.csv --format table --language en {TABLE}",
    "extract notes.jsonl --split test --model home/encoders/kpweb-tests--tiny",
    "methods",
]
