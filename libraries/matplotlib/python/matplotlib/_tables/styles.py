"""How each style differs from the defaults. `tick` stands for both `xtick` and `ytick`."""

STYLES: dict[str, dict[str, object]] = {
    "Solarize_Light2": {
        "axes.axisbelow": True, "axes.edgecolor": "#eee8d5", "axes.facecolor": "#eee8d5", "axes.grid": True,
        "axes.labelcolor": "#657b83", "axes.labelsize": 12, "axes.prop_cycle": ["#268bd2", "#2aa198", "#859900",
        "#b58900", "#cb4b16", "#dc322f", "#d33682", "#6c71c4"], "axes.titlesize": 16, "figure.facecolor": "#fdf6e3",
        "grid.color": "#fdf6e3", "grid.linewidth": 1, "lines.linewidth": 2, "lines.solid_capstyle": "butt",
        "tick.color": "#657b83",
    },
    "bmh": {
        "axes.edgecolor": "#bcbcbc", "axes.facecolor": "#eeeeee", "axes.grid": True, "axes.labelsize": "large",
        "axes.prop_cycle": ["#348abd", "#a60628", "#7a68a6", "#467821", "#d55e00", "#cc79a7", "#56b4e9", "#009e73",
        "#f0e442", "#0072b2"], "axes.titlesize": "x-large", "grid.color": "#b2b2b2", "grid.linestyle": "--",
        "grid.linewidth": 0.5, "lines.linewidth": 2, "patch.edgecolor": "#eeeeee", "patch.facecolor": "#0000ff",
        "patch.linewidth": 0.5, "tick.direction": "in",
    },
    "dark_background": {
        "axes.edgecolor": "#ffffff", "axes.facecolor": "#000000", "axes.labelcolor": "#ffffff",
        "axes.prop_cycle": ["#8dd3c7", "#feffb3", "#bfbbd9", "#fa8174", "#81b1d2", "#fdb462", "#b3de69", "#bc82bd",
        "#ccebc4", "#ffed6f"], "boxplot.boxprops.color": "#ffffff", "boxplot.capprops.color": "#ffffff",
        "boxplot.flierprops.color": "#ffffff", "boxplot.flierprops.markeredgecolor": "#ffffff",
        "boxplot.whiskerprops.color": "#ffffff", "figure.edgecolor": "#000000", "figure.facecolor": "#000000",
        "grid.color": "#ffffff", "lines.color": "#ffffff", "patch.edgecolor": "#ffffff", "text.color": "#ffffff",
        "tick.color": "#ffffff",
    },
    "fast": {},
    "fivethirtyeight": {
        "axes.axisbelow": True, "axes.edgecolor": "#f0f0f0", "axes.facecolor": "#f0f0f0", "axes.grid": True,
        "axes.labelsize": "large", "axes.linewidth": 3, "axes.prop_cycle": ["#008fd5", "#fc4f30", "#e5ae38", "#6d904f",
        "#8b8b8b", "#810f7c"], "axes.titlesize": "x-large", "figure.facecolor": "#f0f0f0",
        "figure.subplot.bottom": 0.07, "figure.subplot.left": 0.08, "figure.subplot.right": 0.95, "font.size": 14,
        "grid.color": "#cbcbcb", "grid.linewidth": 1, "lines.linewidth": 4, "lines.solid_capstyle": "butt",
        "patch.edgecolor": "#f0f0f0", "patch.linewidth": 0.5, "tick.major.size": 0, "tick.minor.size": 0,
    },
    "ggplot": {
        "axes.axisbelow": True, "axes.edgecolor": "#ffffff", "axes.facecolor": "#e5e5e5", "axes.grid": True,
        "axes.labelcolor": "#555555", "axes.labelsize": "large", "axes.linewidth": 1, "axes.prop_cycle": ["#e24a33",
        "#348abd", "#988ed5", "#777777", "#fbc15e", "#8eba42", "#ffb5b8"], "axes.titlesize": "x-large",
        "figure.edgecolor": "#808080", "grid.color": "#ffffff", "patch.edgecolor": "#eeeeee",
        "patch.facecolor": "#348abd", "patch.linewidth": 0.5, "tick.color": "#555555",
    },
    "grayscale": {
        "axes.prop_cycle": ["#000000", "#666666", "#999999", "#b2b2b2"], "figure.facecolor": "#bfbfbf",
        "grid.color": "#000000", "image.cmap": "gray", "lines.color": "#000000", "patch.facecolor": "#808080",
    },
    "petroff10": {
        "axes.prop_cycle": ["#3f90da", "#ffa90e", "#bd1f01", "#94a4a2", "#832db6", "#a96b59", "#e76300", "#b9ac70",
        "#717581", "#92dadd"], "patch.facecolor": "#3f90da",
    },
    "petroff6": {
        "axes.prop_cycle": ["#5790fc", "#f89c20", "#e42536", "#964a8b", "#9c9ca1", "#7a21dd"],
        "patch.facecolor": "#5790fc",
    },
    "petroff8": {
        "axes.prop_cycle": ["#1845fb", "#ff5e02", "#c91f16", "#c849a9", "#adad7d", "#86c8dd", "#578dff", "#656364"],
        "patch.facecolor": "#1845fb",
    },
    "seaborn-v0_8": {
        "axes.axisbelow": True, "axes.edgecolor": "#ffffff", "axes.facecolor": "#eaeaf2", "axes.grid": True,
        "axes.labelcolor": "#262626", "axes.labelsize": 11, "axes.linewidth": 0, "axes.prop_cycle": ["#4c72b0",
        "#55a868", "#c44e52", "#8172b2", "#ccb974", "#64b5cd"], "axes.titlesize": 12, "figure.figsize": [8.0, 5.5],
        "grid.color": "#ffffff", "grid.linewidth": 1, "image.cmap": "Greys", "legend.fontsize": 10,
        "legend.frameon": False, "lines.linewidth": 1.75, "lines.markeredgewidth": 0, "lines.markersize": 7,
        "lines.solid_capstyle": "round", "patch.facecolor": "#4c72b0", "patch.linewidth": 0.3, "text.color": "#262626",
        "tick.color": "#262626", "tick.labelsize": 10, "tick.major.pad": 7, "tick.major.size": 0, "tick.major.width": 1,
        "tick.minor.size": 0, "tick.minor.width": 0.5,
    },
    "seaborn-v0_8-bright": {
        "axes.prop_cycle": ["#003fff", "#03ed3a", "#e8000b", "#8a2be2", "#ffc400", "#00d7ff"],
        "patch.facecolor": "#003fff",
    },
    "seaborn-v0_8-colorblind": {
        "axes.prop_cycle": ["#0072b2", "#009e73", "#d55e00", "#cc79a7", "#f0e442", "#56b4e9"],
        "patch.facecolor": "#0072b2",
    },
    "seaborn-v0_8-dark": {
        "axes.axisbelow": True, "axes.edgecolor": "#ffffff", "axes.facecolor": "#eaeaf2", "axes.labelcolor": "#262626",
        "axes.linewidth": 0, "grid.color": "#ffffff", "image.cmap": "Greys", "legend.frameon": False,
        "lines.solid_capstyle": "round", "text.color": "#262626", "tick.color": "#262626", "tick.major.size": 0,
        "tick.minor.size": 0,
    },
    "seaborn-v0_8-dark-palette": {
        "axes.prop_cycle": ["#001c7f", "#017517", "#8c0900", "#7600a1", "#b8860b", "#006374"],
        "patch.facecolor": "#001c7f",
    },
    "seaborn-v0_8-darkgrid": {
        "axes.axisbelow": True, "axes.edgecolor": "#ffffff", "axes.facecolor": "#eaeaf2", "axes.grid": True,
        "axes.labelcolor": "#262626", "axes.linewidth": 0, "grid.color": "#ffffff", "image.cmap": "Greys",
        "legend.frameon": False, "lines.solid_capstyle": "round", "text.color": "#262626", "tick.color": "#262626",
        "tick.major.size": 0, "tick.minor.size": 0,
    },
    "seaborn-v0_8-deep": {
        "axes.prop_cycle": ["#4c72b0", "#55a868", "#c44e52", "#8172b2", "#ccb974", "#64b5cd"],
        "patch.facecolor": "#4c72b0",
    },
    "seaborn-v0_8-muted": {
        "axes.prop_cycle": ["#4878cf", "#6acc65", "#d65f5f", "#b47cc7", "#c4ad66", "#77bedb"],
        "patch.facecolor": "#4878cf",
    },
    "seaborn-v0_8-notebook": {
        "axes.labelsize": 11, "axes.titlesize": 12, "figure.figsize": [8.0, 5.5], "grid.linewidth": 1,
        "legend.fontsize": 10, "lines.linewidth": 1.75, "lines.markeredgewidth": 0, "lines.markersize": 7,
        "patch.linewidth": 0.3, "tick.labelsize": 10, "tick.major.pad": 7, "tick.major.width": 1,
        "tick.minor.width": 0.5,
    },
    "seaborn-v0_8-paper": {
        "axes.labelsize": 8.8, "axes.titlesize": 9.6, "figure.figsize": [6.4, 4.4], "legend.fontsize": 8,
        "lines.linewidth": 1.4, "lines.markeredgewidth": 0, "lines.markersize": 5.6, "patch.linewidth": 0.24,
        "tick.labelsize": 8, "tick.major.pad": 5.6, "tick.minor.width": 0.4,
    },
    "seaborn-v0_8-pastel": {
        "axes.prop_cycle": ["#92c6ff", "#97f0aa", "#ff9f9a", "#d0bbff", "#fffea3", "#b0e0e6"],
        "patch.facecolor": "#92c6ff",
    },
    "seaborn-v0_8-poster": {
        "axes.labelsize": 17.6, "axes.titlesize": 19.2, "figure.figsize": [12.8, 8.8], "grid.linewidth": 1.6,
        "legend.fontsize": 16, "lines.linewidth": 2.8, "lines.markeredgewidth": 0, "lines.markersize": 11.2,
        "patch.linewidth": 0.48, "tick.labelsize": 16, "tick.major.pad": 11.2, "tick.major.width": 1.6,
        "tick.minor.width": 0.8,
    },
    "seaborn-v0_8-talk": {
        "axes.labelsize": 14.3, "axes.titlesize": 15.6, "figure.figsize": [10.4, 7.15], "grid.linewidth": 1.3,
        "legend.fontsize": 13, "lines.linewidth": 2.275, "lines.markeredgewidth": 0, "lines.markersize": 9.1,
        "patch.linewidth": 0.39, "tick.labelsize": 13, "tick.major.pad": 9.1, "tick.major.width": 1.3,
        "tick.minor.width": 0.65,
    },
    "seaborn-v0_8-ticks": {
        "axes.axisbelow": True, "axes.edgecolor": "#262626", "axes.labelcolor": "#262626", "axes.linewidth": 1.25,
        "grid.color": "#cccccc", "image.cmap": "Greys", "legend.frameon": False, "lines.solid_capstyle": "round",
        "text.color": "#262626", "tick.color": "#262626", "tick.major.size": 6, "tick.minor.size": 3,
    },
    "seaborn-v0_8-white": {
        "axes.axisbelow": True, "axes.edgecolor": "#262626", "axes.labelcolor": "#262626", "axes.linewidth": 1.25,
        "grid.color": "#cccccc", "image.cmap": "Greys", "legend.frameon": False, "lines.solid_capstyle": "round",
        "text.color": "#262626", "tick.color": "#262626", "tick.major.size": 0, "tick.minor.size": 0,
    },
    "seaborn-v0_8-whitegrid": {
        "axes.axisbelow": True, "axes.edgecolor": "#cccccc", "axes.grid": True, "axes.labelcolor": "#262626",
        "axes.linewidth": 1, "grid.color": "#cccccc", "image.cmap": "Greys", "legend.frameon": False,
        "lines.solid_capstyle": "round", "text.color": "#262626", "tick.color": "#262626", "tick.major.size": 0,
        "tick.minor.size": 0,
    },
    "tableau-colorblind10": {
        "axes.prop_cycle": ["#006ba4", "#ff800e", "#ababab", "#595959", "#5f9ed1", "#c85200", "#898989", "#a2c8ec",
        "#ffbc79", "#cfcfcf"], "patch.facecolor": "#006ba4",
    },
}  # fmt: skip
