site_name: raygrip
site_dir: build/site
strict: true
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  highlightjs: false
  navigation_depth: 2

extra_css: [site.css]

markdown_extensions:
  - pymdownx.highlight: {noclasses: true}
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 2}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: null
            extensions: [dataclasses, tools/reference.py]
            filters: ["!^_", "!^(for_entity|on_(add|insert|discard|remove|despawn)|requires)$"]
            members_order: source
            line_length: 100
            merge_init_into_class: true
            separate_signature: true
            show_if_no_docstring: true
            show_root_toc_entry: false
            show_signature_annotations: true
            show_source: false

nav:
  - Start:
      - index.md
      - tutorial.md
      - robots.md
      - samples.md
      - experiments.md
      - runtimes.md
  - Manual:
      - apps.md
      - scene.md
      - materials.md
      - models.md
      - robot_models.md
      - mujoco.md
      - animation.md
      - views.md
      - cameras.md
      - ui.md
      - widgets.md
      - data.md
      - text.md
      - windows.md
      - lists.md
      - interaction.md
      - gizmo.md
      - clutch.md
      - zenoh.md
      - locomotion.md
      - moving_users.md
      - scripts.md
      - guest.md
      - sound.md
      - physics.md
      - picking.md
      - ecs.md
      - headset.md
      - web.md
      - trackers.md
      - simulator.md
      - developing.md
      - inspector.md
      - testing.md
      - bug_to_test.md
      - traces.md
      - recording.md
      - episodes.md
      - extending.md
      - performance.md
  - Inside:
      - architecture.md
      - contributing.md
  - Reference:
      - reference/raygrip.md
      - reference/scene.md
      - reference/ui.md
      - reference/interaction.md
      - reference/picking.md
      - reference/ecs.md
      - reference/xr.md
      - reference/loading.md
      - reference/audio.md
      - reference/physics.md
      - reference/recording.md
      - reference/bridges.md
      - reference/inspector.md
      - reference/testing.md
