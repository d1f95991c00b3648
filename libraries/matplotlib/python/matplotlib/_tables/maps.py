"""The colour maps that are not native, as matplotlib 3.11 shows them."""

# Separate colours.
LISTED = {
    "tab10": (
        "#1f77b4", "#ff7f0e", "#2ca02c", "#d62728", "#9467bd", "#8c564b", "#e377c2", "#7f7f7f", "#bcbd22", "#17becf",
    ),
    "tab20": (
        "#1f77b4", "#aec7e8", "#ff7f0e", "#ffbb78", "#2ca02c", "#98df8a", "#d62728", "#ff9896", "#9467bd", "#c5b0d5",
        "#8c564b", "#c49c94", "#e377c2", "#f7b6d2", "#7f7f7f", "#c7c7c7", "#bcbd22", "#dbdb8d", "#17becf", "#9edae5",
    ),
    "tab20b": (
        "#393b79", "#5254a3", "#6b6ecf", "#9c9ede", "#637939", "#8ca252", "#b5cf6b", "#cedb9c", "#8c6d31", "#bd9e39",
        "#e7ba52", "#e7cb94", "#843c39", "#ad494a", "#d6616b", "#e7969c", "#7b4173", "#a55194", "#ce6dbd", "#de9ed6",
    ),
    "tab20c": (
        "#3182bd", "#6baed6", "#9ecae1", "#c6dbef", "#e6550d", "#fd8d3c", "#fdae6b", "#fdd0a2", "#31a354", "#74c476",
        "#a1d99b", "#c7e9c0", "#756bb1", "#9e9ac8", "#bcbddc", "#dadaeb", "#636363", "#969696", "#bdbdbd", "#d9d9d9",
    ),
    "Set1": (
        "#e41a1c", "#377eb8", "#4daf4a", "#984ea3", "#ff7f00", "#ffff33", "#a65628", "#f781bf", "#999999",
    ),
    "Set2": (
        "#66c2a5", "#fc8d62", "#8da0cb", "#e78ac3", "#a6d854", "#ffd92f", "#e5c494", "#b3b3b3",
    ),
    "Set3": (
        "#8dd3c7", "#ffffb3", "#bebada", "#fb8072", "#80b1d3", "#fdb462", "#b3de69", "#fccde5", "#d9d9d9", "#bc80bd",
        "#ccebc5", "#ffed6f",
    ),
    "Pastel1": (
        "#fbb4ae", "#b3cde3", "#ccebc5", "#decbe4", "#fed9a6", "#ffffcc", "#e5d8bd", "#fddaec", "#f2f2f2",
    ),
    "Pastel2": (
        "#b3e2cd", "#fdcdac", "#cbd5e8", "#f4cae4", "#e6f5c9", "#fff2ae", "#f1e2cc", "#cccccc",
    ),
    "Paired": (
        "#a6cee3", "#1f78b4", "#b2df8a", "#33a02c", "#fb9a99", "#e31a1c", "#fdbf6f", "#ff7f00", "#cab2d6", "#6a3d9a",
        "#ffff99", "#b15928",
    ),
    "Accent": (
        "#7fc97f", "#beaed4", "#fdc086", "#ffff99", "#386cb0", "#f0027f", "#bf5b17", "#666666",
    ),
    "Dark2": (
        "#1b9e77", "#d95f02", "#7570b3", "#e7298a", "#66a61e", "#e6ab02", "#a6761d", "#666666",
    ),
    "okabe_ito": (
        "#000000", "#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7",
    ),
}  # fmt: skip

# Evenly spaced samples, to be blended.
SAMPLED = {
    "gray": "000000 ffffff",
    "binary": "ffffff 000000",
    "cividis": (
        "00224e 00285b 002e6a 043371 1a386f 273e6e 32436d 3b496c 434e6c 4b546c 52596d 5a5f6e 61656f 686a71 6f7073 "
        "757676 7c7b78 848179 8b8778 938d78 9b9376 a39a75 aba072 b3a670 bbad6c c3b469 ccba64 d4c15f ddc958 e6d051 "
        "efd748 f8df3c fee838 "
    ),
    "turbo": (
        "30123b 392a73 4040a1 4456c7 466be3 467ff6 4293ff 37a7fa 29bbec 1dcdd8 18dcc3 1ee8b0 31f299 4cf97e 6bfd64 "
        "8aff4d a3fd3c b8f735 cced34 dee037 edd03a f8c03a fdae35 fe982c fb8022 f56817 ec520f e04009 d23105 c02302 "
        "ac1701 950d01 7a0403 "
    ),
    "coolwarm": (
        "3b4cc0 445acc 4d68d7 5775e1 6282ea 6c8ef1 779af7 82a5fb 8db0fe 98b9ff a3c2fe aec9fc b8d0f9 c2d5f4 ccd9ee "
        "d5dbe6 dddddd e5d8d1 ecd3c5 f1ccb9 f4c4ad f7bba0 f7b194 f7a687 f49a7b f18d6f ec7f63 e57058 de604d d55042 "
        "cb3e38 c0282f b40426 "
    ),
    "bwr": "0000ff fefefe ff0000",
    "seismic": "00004c 0101fe fefdfe ff0101 800000",
    "jet": (
        "000080 00009c 0000b9 0000d6 0000f3 0000ff 001aff 0033ff 004cff 0066ff 0080ff 0099ff 00b3ff 00ccff 01e6f7 "
        "15fee2 29ffce 3effb9 52ffa5 67ff90 7bff7b 90ff67 a5ff52 b9ff3e ceff29 e2ff15 f7f601 ffde00 ffc600 ffaf00 "
        "ff9700 ff8000 ff6800 ff5000 ff3900 ff2100 f30900 d60000 b90000 9c0000 800000 "
    ),
    "rainbow": (
        "8000ff 6032fe 4062fa 208ef4 01b4ec 20d4e1 40ecd4 60fac5 80ffb4 9ffaa2 bfec8e dfd478 ffb462 ff8e4a ff6232 "
        "ff3219 ff0000 "
    ),
    "hsv": (
        "ff0000 ff2600 ff4b00 ff7100 ff9700 ffbc00 ffe200 f6fe00 d1ff00 abff00 85ff00 60ff00 3aff00 15ff00 00ff11 "
        "00ff37 00ff5c 00ff82 00ffa8 00ffcd 00fff3 00e5ff 00c0ff 009aff 0074ff 004fff 0029ff 0408ff 2200ff 4800ff "
        "6e00ff 9300ff b900ff df00ff fb00f6 ff00d4 ff00af ff0089 ff0063 ff003e ff0018 "
    ),
    "hot": (
        "0b0000 200000 340000 490000 5e0000 730000 880000 9d0000 b20000 c70000 dc0000 f10000 ff0700 ff1c00 ff3000 "
        "ff4500 ff5a00 ff6f00 ff8400 ff9900 ffae00 ffc300 ffd800 ffed00 ffff04 ffff23 ffff43 ffff62 ffff81 ffffa1 "
        "ffffc0 ffffe0 ffffff "
    ),
    "afmhot": "000000 800000 fe8000 ffff80 ffffff",
    "cool": "00ffff ff00ff",
    "spring": "ff00ff ffff00",
    "summer": "008066 ffff66",
    "autumn": "ff0000 ffff00",
    "winter": "0000ff 00ff80",
    "bone": "000000 1c1c27 38384e 545574 707b8f 8ba1ab a8c7c7 d3e3e3 ffffff",
    "copper": "000000 1f140d 3f2819 5e3c26 7e5033 9d643f bd784c dc8b59 fc9f65 ffb372 ffc77f",
    "pink": (
        "1e0000 3f2525 553434 654040 744a4a 815252 8c5a5a 976161 a16868 ab6e6e b47474 bc7a7a c3827f c68d85 ca988a "
        "cda28f d0ab93 d3b498 d7bd9c dac5a0 ddcda5 e0d4a9 e3dbad e6e2b1 e9e9b5 ececc0 efefca f1f1d4 f4f4dd f7f7e6 "
        "fafaef fcfcf7 ffffff "
    ),
    "terrain": (
        "333399 2255bb 1177dd 0099fd 00b2b2 01cc67 33d670 66e07a 99eb85 ccf58f fefe99 e6de8b ccbe7d b29d70 997c62 "
        "805d55 997c76 b39d98 ccbebb e6dedd ffffff "
    ),
    "ocean": (
        "008000 007408 006810 005c18 005020 004428 003830 002c38 002040 001448 000850 000458 001060 001c68 002870 "
        "003478 004080 004c87 00588f 006497 00709f 007ca7 1087af 2893b7 409fbf 58abc7 70b7cf 87c3d7 9fcfdf b7dbe7 "
        "cfe7ef e7f3f7 ffffff "
    ),
    "twilight": (
        "e2d9e2 d6d7dd c3ced4 abc2cc 94b4c7 81a6c3 7297c1 6886be 6275ba 5f63b5 5e51ad 5d3da1 592a8f 521b77 45135c "
        "381146 2f1437 3a113a 4b1342 5f174a 741e4f 872750 983550 a64550 b25652 bb6858 c27c62 c78f72 cca388 d1b5a2 "
        "d8c6bd ded3d5 e2d9e2 "
    ),
    "twilight_shifted": (
        "301437 391146 46145d 521c78 5a2b90 5d3ea1 5e51ad 5f64b5 6276ba 6887be 7297c1 81a6c3 95b5c7 abc2cc c3ced4 "
        "d7d7dd e2d9e2 dfd4d5 d8c7be d1b6a3 cca389 c89073 c27c63 bb6958 b25752 a74550 993550 882850 751e4f 60184a "
        "4b1342 3a113a 2f1436 "
    ),
    "cubehelix": (
        "000000 150b1d 1b1d3b 17374d 16534c 236a3e 437731 717b32 a07949 c47a74 d483a7 d197d3 c7b3ed c1cff3 cae7f0 "
        "e2f6f0 ffffff "
    ),
    "nipy_spectral": (
        "000000 760086 850099 0200ab 0000dd 0076dd 0099dc 00aaaa 00aa88 009a02 00bb00 00dd00 00ff00 b9ff00 edee00 "
        "ffcc00 ff9900 ff0200 dd0000 cc0303 cccccc "
    ),
    "gist_earth": (
        "000000 03004e 050274 080b75 0b1575 0d1e76 102777 133078 153878 184179 1b497a 1d517a 20587b 23607c 25667d "
        "286d7d 2a737e 2d797f 308080 32827b 348476 358771 37896c 398b68 3b8e63 3d905e 3f9259 419454 43974f 45994a "
        "4b9b46 549e49 5da04b 65a24d 6ea450 77a652 7ea853 85a954 8bab56 92ad57 98af58 9fb059 a5b25b acb45c b3b65d "
        "b8b65e b9b260 bbaf61 bdab62 bea864 c0a565 c3a46d c8a677 ccaa80 d0ad8a d5b194 d9b59e debba7 e2c2b3 e7c9bf "
        "ebd1cb f0dad7 f4e4e3 f9efef fdfbfb "
    ),
    "gist_heat": (
        "000000 0c0000 180000 240000 300000 3c0000 480000 540000 600000 6c0000 780000 830000 8f0000 9b0000 a70000 "
        "b30000 bf0000 cb1000 d72000 e33000 ef4000 fb5000 ff6000 ff7000 ff8001 ff8f20 ff9f40 ffaf60 ffbf80 ffcf9f "
        "ffdfbf ffefdf ffffff "
    ),
    "gist_rainbow": (
        "ff0029 ff0014 ff0200 ff1700 ff2d00 ff4200 ff5800 ff6d00 ff8300 ff9800 ffae00 ffc400 ffd900 ffef00 faff00 "
        "e4ff00 cfff00 b9ff00 a4ff00 8eff00 79ff00 63ff00 4eff00 38ff00 22ff00 0dff00 00ff09 00ff1e 00ff33 00ff49 "
        "00ff5e 00ff74 00ff89 00ff9f 00ffb4 00ffc9 00ffdf 00fff4 00f4ff 00dfff 00c9ff 00b3ff 009eff 0088ff 0072ff "
        "005dff 0047ff 0031ff 001cff 0006ff 1000ff 2500ff 3b00ff 5100ff 6600ff 7c00ff 9200ff a700ff bd00ff d200ff "
        "e800ff fe00ff ff00eb ff00d5 ff00bf "
    ),
    "gist_ncar": (
        "000080 001d5b 003a35 005710 004b36 003079 0015bb 000dfd 0045ff 007dff 00b5ff 00ceff 00dfff 00f1ff 00ffe6 "
        "00fdcc 00fbb2 00fa95 00fb6b 00fd42 04fe18 1ef500 37e600 51d700 67d300 6fe000 77ed00 7ffa06 90ff16 a2ff26 "
        "b4ff36 c6ff32 d8ff22 eaff12 fdf902 ffef00 ffe500 ffdb00 ffd204 ffc808 ffbe0c ffa70c ff8608 ff6504 ff4601 "
        "ff3300 ff2000 ff0d00 ff0039 ff0080 ff00c7 f704fc db12ff c020ff a42eff b145fa c95df5 e074f0 ed89ef f09cf2 "
        "f3aef4 f5c1f7 f8d3f9 fbe6fc fef8fe "
    ),
    "gnuplot": (
        "000000 200019 2d0032 37004a 400062 470078 4e008e 5400a2 5a00b4 6001c5 6501d4 6a01e1 6e02ec 7302f4 7703fa "
        "7b03fe 7f04ff 8305fe 8706fa 8b07f4 8f08ec 9209e1 960ad4 990cc5 9c0db4 9f0fa2 a3118e a61378 a91562 ac184a "
        "af1a32 b11d19 b42002 b72300 ba2600 bd2a00 bf2d00 c23100 c43500 c73a00 ca3e00 cc4300 cf4800 d14d00 d35300 "
        "d65900 d85f00 db6500 dd6c00 df7200 e17a00 e48100 e68900 e89100 ea9900 eca200 efab00 f1b400 f3be00 f5c800 "
        "f7d200 f9dd00 fbe800 fdf300 ffff00 "
    ),
    "gnuplot2": (
        "000000 000010 000020 000030 000040 000050 000060 000070 000080 00008f 00009f 0000af 0000bf 0000cf 0000df "
        "0000ef 0100fe 0c00ff 1900ff 2500ff 3200ff 3e00ff 4b00ff 5700ff 6400ff 7000ff 7d00ff 8901fe 9509f6 a211ee "
        "ae19e6 bb21de c729d6 d431ce e039c6 ed41be f949b6 ff51ae ff59a6 ff619e ff6996 ff718e ff7887 ff807f ff8877 "
        "ff906f ff9867 ffa05f ffa857 ffb04f ffb847 ffc03f ffc837 ffd02f ffd827 ffe01f ffe817 fff00f fff807 ffff06 "
        "ffff38 ffff6a ffff9b ffffcd ffffff "
    ),
    "brg": "0000ff fe0000 00ff00",
    "Wistia": "e4ff7a ffe81a ffbd00 ffa000 fc7f00",
    "CMRmap": "000000 26267f 4d26be 99337f fe4027 e68000 e6bf1a e6e580 ffffff",
    "berlin": (
        "9eb0ff 79abed 529fd3 3686ad 286886 1d4b61 14313f 111a20 190c09 2a0e01 401201 5a1c07 7c331d 9c503d bc6e61 "
        "dd8d86 ffadad "
    ),
    "managua": (
        "ffcf67 ebb05d d89353 c5794a b16243 9a4c3d 813939 692c3b 572948 4e3361 4c4680 505d9c 5775b4 618fc7 6baada "
        "76c7ec 81e7ff "
    ),
    "vanimo": (
        "ffcdfd e6a0dc cd78bd b358a0 923f80 6a2a5c 411b37 24141e 1a1513 1c1f11 293616 3d531d 517026 668c31 7eac45 "
        "9cd26c befda5 "
    ),
}
