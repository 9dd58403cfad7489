title: "Multiword expressions: from raw text to a packaged pipeline"
description: >-
  Builds n-gram statistics, trains a model, scores it, lists the corpus's expressions and packages
  a spaCy pipeline. `spacy project run demo` does it offline on tiny files. For real data, run
  `spacy project assets` and `spacy project run all`, or point the variables at your own files.

vars:
  lang: "en"
  # Each is a file or a folder. The last three may be empty folders.
  corpus: "assets/downloads/${vars.lang}/corpus"
  lexicon: "assets/downloads/${vars.lang}/lexicon"
  gold: "assets/downloads/${vars.lang}/gold"
  dev: "assets/downloads/${vars.lang}/dev"
  labels: "assets/downloads/${vars.lang}/labels"
  teacher_corpus: "${vars.corpus}"
  output: "output/${vars.lang}"
  name: "mwe_context"
  version: "0.1.0"
  # Options of `mwe-context build`, `teach` and `train`. An empty one is left out.
  n_process: -1
  memory: ""
  scheduler: ""
  encoder: "FacebookAI/roberta-base"
  teacher_words: 3000000
  precision: "float32"
  pipeline: ""
  reference: ""
  about: ""
  # For the command `packaged`: a folder with corpus/LANG, lexicons/LANG and gold/LANG.
  data: "assets/data"
  # Like `python -m`. It takes the quotes off paths, which Weasel leaves on under Windows.
  run: "python -m spacy_mwe_context.cli.unquote"
  omw: "https://raw.githubusercontent.com/omwn/omw-data/f75be19ec590da12a7a5665e361690b5badb7a25/wns/wikt"
  streusle: "https://raw.githubusercontent.com/nert-nlp/streusle/9eb4fa91fce7edc28dcfb3761a81dbbd473de9a9"

assets:
  - dest: "assets/downloads/en/corpus/wikipedia-00000.parquet"
    url: "https://huggingface.co/datasets/wikimedia/wikipedia/resolve/main/20231101.en/train-00000-of-00041.parquet"
    description: "A part of English Wikipedia, 420 MB (CC BY-SA). Reading it needs the parquet extra."
  - dest: "assets/downloads/en/lexicon/english-wordnet-2024.xml.gz"
    url: "https://github.com/globalwordnet/english-wordnet/releases/download/2024-edition/english-wordnet-2024.xml.gz"
    description: "Open English WordNet (CC BY 4.0)"
  - dest: "assets/downloads/en/gold/streusle.ud_train.conllulex"
    url: "${vars.streusle}/train/streusle.ud_train.conllulex"
    description: "STREUSLE, by Schneider et al. (CC BY-SA 4.0)"
  - dest: "assets/downloads/en/dev/streusle.ud_dev.conllulex"
    url: "${vars.streusle}/dev/streusle.ud_dev.conllulex"
    description: "STREUSLE's development split, for scoring only"
  # Wiktionary through the Open Multilingual Wordnet (CC BY-SA)
  - { dest: "assets/downloads/en/lexicon/wn-wikt-eng.tab", url: "${vars.omw}/wn-wikt-eng.tab" }
  - { dest: "assets/downloads/de/lexicon/wn-wikt-deu.tab", url: "${vars.omw}/wn-wikt-deu.tab" }
  - { dest: "assets/downloads/nl/lexicon/wn-wikt-nld.tab", url: "${vars.omw}/wn-wikt-nld.tab" }
  - { dest: "assets/downloads/es/lexicon/wn-wikt-spa.tab", url: "${vars.omw}/wn-wikt-spa.tab" }
  - { dest: "assets/downloads/fr/lexicon/wn-wikt-fra.tab", url: "${vars.omw}/wn-wikt-fra.tab" }
  - { dest: "assets/downloads/it/lexicon/wn-wikt-ita.tab", url: "${vars.omw}/wn-wikt-ita.tab" }
  - { dest: "assets/downloads/pt/lexicon/wn-wikt-por.tab", url: "${vars.omw}/wn-wikt-por.tab" }
  - { dest: "assets/downloads/pl/lexicon/wn-wikt-pol.tab", url: "${vars.omw}/wn-wikt-pol.tab" }
  - { dest: "assets/downloads/ru/lexicon/wn-wikt-rus.tab", url: "${vars.omw}/wn-wikt-rus.tab" }

workflows:
  all: [inputs, build, train, evaluate, extract, assemble, package]
  all-with-teacher: [inputs, build, teach, train, evaluate, extract, assemble, package]

commands:
  - name: demo
    help: "Run the whole workflow offline on the files in assets/demo"
    no_skip: true
    script:
      - >-
        python -m spacy project run all . --vars.output output/demo --vars.name mwe_demo
        --vars.corpus assets/demo/corpus.txt --vars.lexicon assets/demo/lexicon.tsv
        --vars.gold assets/demo/train.cupt --vars.dev assets/demo/dev.cupt
        --vars.labels assets/demo/labels.tsv

  # Weasel reads each dependency whole to hash it, so the steps depend on these small manifests.
  - name: inputs
    help: "Note the sizes and dates of the input files, so that later steps see when they change"
    no_skip: true
    script:
      - &manifests >-
        ${vars.run} spacy_mwe_context.cli.manifest "${vars.output}/inputs"
        corpus "${vars.corpus}" teaching "${vars.teacher_corpus}" teaching "${vars.gold}"
        training "${vars.lexicon}" training "${vars.gold}"
        scoring "${vars.dev}" scoring "${vars.labels}"
        --create "${vars.output}/model-labelled" --create "${vars.output}/packages"
        --create "assets/downloads/${vars.lang}/gold"
        --create "assets/downloads/${vars.lang}/dev" --create "assets/downloads/${vars.lang}/labels"

  # Its manifest is an output, so that it can run first. A changed output reruns a step too.
  - name: build
    help: "Count the corpus's n-grams and their contexts"
    deps: ["project.yml"]
    outputs: ["${vars.output}/inputs/corpus.json", "${vars.output}/stats/meta.json"]
    script:
      - *manifests
      - >-
        ${vars.run} spacy_mwe_context build "${vars.corpus}" --output "${vars.output}/stats"
        --lang ${vars.lang} --n-process ${vars.n_process} --memory "${vars.memory}"
        --scheduler "${vars.scheduler}"

  - name: teach
    help: "Let a transformer label raw text for the tagger (slow; needs the teacher extra)"
    deps: ["${vars.output}/inputs/teaching.json"]
    outputs: ["${vars.output}/model-labelled/labelled.cupt"]
    script:
      - >-
        ${vars.run} spacy_mwe_context teach "${vars.teacher_corpus}" --gold "${vars.gold}"
        --output "${vars.output}/model-labelled/labelled.cupt" --lang ${vars.lang}
        --words ${vars.teacher_words} --encoder "${vars.encoder}" --precision ${vars.precision}

  - name: train
    help: "Learn the lexicon, and a tagger if there is gold text"
    deps:
      - "${vars.output}/stats/meta.json"
      - "${vars.output}/inputs/training.json"
      - "${vars.output}/model-labelled"
    outputs: ["${vars.output}/model"]
    script:
      - >-
        ${vars.run} spacy_mwe_context train "${vars.output}/stats" --output "${vars.output}/model"
        --lexicon "${vars.lexicon}" --gold "${vars.gold}"
        --model-labelled "${vars.output}/model-labelled" --pipeline "${vars.pipeline}"
        --reference "${vars.reference}" --about "${vars.about}"

  - name: evaluate
    help: "Repeat the paper's five runs on the labels, and score the model on the dev text"
    deps: ["${vars.output}/model", "${vars.output}/inputs/scoring.json"]
    outputs: ["${vars.output}/metrics/labels.json", "${vars.output}/metrics/gold.json"]
    script:
      - >-
        ${vars.run} spacy_mwe_context evaluate "${vars.output}/stats" --labels "${vars.labels}"
        --output "${vars.output}/metrics/labels.json"
      - >-
        ${vars.run} spacy_mwe_context evaluate --gold "${vars.dev}" --model "${vars.output}/model"
        --output "${vars.output}/metrics/gold.json"

  - name: extract
    help: "List the corpus's expressions"
    deps: ["${vars.output}/stats/meta.json", "${vars.output}/model"]
    outputs: ["${vars.output}/expressions.tsv"]
    script:
      - >-
        ${vars.run} spacy_mwe_context extract "${vars.output}/stats" --model "${vars.output}/model"
        --output "${vars.output}/expressions.tsv"

  - name: assemble
    help: "Put the model into a spaCy pipeline"
    deps: ["configs/assemble.cfg", "${vars.output}/model"]
    outputs: ["${vars.output}/pipeline"]
    script:
      - >-
        ${vars.run} spacy assemble configs/assemble.cfg "${vars.output}/pipeline"
        --nlp.lang ${vars.lang} --paths.model "${vars.output}/model"

  - name: package
    help: "Make the pipeline a package for pip"
    deps: ["${vars.output}/pipeline"]
    outputs: ["${vars.output}/packages/${vars.lang}_${vars.name}-${vars.version}"]
    script:
      - >-
        ${vars.run} spacy package "${vars.output}/pipeline" "${vars.output}/packages"
        --name ${vars.name} --version ${vars.version} --force --build none
      # spaCy would fetch build tools from the network for this.
      - >-
        ${vars.run} build --sdist --no-isolation
        "${vars.output}/packages/${vars.lang}_${vars.name}-${vars.version}"

  - name: packaged
    help: "Rebuild the packaged model of a language from its recipe (slow; needs the teacher extra)"
    no_skip: true
    script:
      - >-
        ${vars.run} spacy_mwe_context.training.recipe "configs/packaged/${vars.lang}.json"
        --data "${vars.data}" --output "${vars.output}"
