// Programs from the files that the OpenGL painter uses, and what they read: uniforms, tables and pictures.

const FRAME_BINDING = 0;
const CUTS_BINDING = 1;
const HEAD = [
  "#version 300 es",
  ...["float", "int", "sampler2D", "isampler2D", "sampler2DShadow"].map((type) => `precision highp ${type};`),
];

/** @typedef {number | boolean | Float32List} Value */
/** @typedef {{handle: WebGLProgram, uniforms: Map<string, {location: WebGLUniformLocation | null, type: number, value?: Value}>}} Program */

export class Shaders {
  /** Whose picture is being drawn, as the bits of scene/limits.py. */
  viewers = 0;
  /** By their names, and by their recipes, which several names may share. @type {Map<string, Program>} */
  #programs = new Map();
  /** @type {Program | undefined} */
  #current;
  #gl;
  #store;
  #frame;
  #cuts;

  /** @param {WebGL2RenderingContext} gl @param {import("./store.js").Store} store */
  constructor(gl, store) {
    this.#gl = gl;
    this.#store = store;
    this.#frame = gl.createBuffer();
    this.#cuts = gl.createBuffer();
  }

  /** @param {string} name Its key among the rules' programs, for a scene without an image's light. */
  use(name) {
    if (this.#store.notes.get("lit by image")) name += " by image";
    let program = this.#programs.get(name);
    if (!program) {
      const recipe = this.#store.rules.programs[name];
      program = this.#programs.get(recipe.join()) ?? this.#link(...recipe);
      this.#programs.set(name, program).set(recipe.join(), program);
    }
    if (program !== this.#current) this.#gl.useProgram(program.handle);
    this.#current = program;
  }

  /** A uniform of the program in use, if that has it. @param {string} name @param {Value} value */
  set(name, value) {
    const gl = this.#gl;
    const uniform = this.#current?.uniforms.get(name);
    if (!uniform || uniform.value === value) return;
    uniform.value = value;
    if (typeof value === "object") gl.uniform4fv(uniform.location, value);
    else if (uniform.type === gl.FLOAT) gl.uniform1f(uniform.location, Number(value));
    else gl.uniform1i(uniform.location, Number(value));
  }

  /** The block `Frame` of common.glsl. @param {Float32Array} block */
  setFrame(block) {
    this.#current = undefined;
    this.#fill(FRAME_BINDING, this.#frame, block);
  }

  /** The block `Cuts` of cut.glsl. @param {number[]} numbers Those of the planes. */
  setCuts(numbers) {
    const planes = this.#store.table("planes").shown;
    const block = new Float32Array(4 + 4 * this.#store.rules.numbers.MAX_PLANES);
    block[0] = numbers.length;
    block.set(
      numbers.flatMap((number) => [...planes.subarray(4 * number, 4 * number + 4)]),
      4,
    );
    this.#fill(CUTS_BINDING, this.#cuts, block);
  }

  /** @param {string} sampler @param {string} [name] */
  bindTable(sampler, name = sampler) {
    this.#activate(sampler);
    this.#store.table(name).bind();
  }

  /** @param {string} sampler @param {WebGLTexture | null} texture */
  bindTexture(sampler, texture) {
    this.#activate(sampler);
    this.#gl.bindTexture(this.#gl.TEXTURE_2D, texture);
  }

  /** The one for this eye, if it is a pair. Returns whether it has come. @param {string} sampler @param {string} name */
  bindPicture(sampler, name) {
    const [left, right = left] = this.#store.pictures.get(name)?.textures ?? [];
    this.bindTexture(sampler, (this.viewers === this.#store.rules.viewers.right ? right : left) ?? null);
    return Boolean(left);
  }

  delete() {
    for (const { handle } of new Set(this.#programs.values())) this.#gl.deleteProgram(handle);
    for (const buffer of [this.#frame, this.#cuts]) this.#gl.deleteBuffer(buffer);
  }

  /** @param {string} sampler */
  #activate(sampler) {
    this.#gl.activeTexture(this.#gl.TEXTURE0 + this.#store.rules.samplers.indexOf(sampler));
  }

  /** @param {number} binding @param {WebGLBuffer} buffer @param {Float32Array} block */
  #fill(binding, buffer, block) {
    const gl = this.#gl;
    gl.bindBufferBase(gl.UNIFORM_BUFFER, binding, buffer);
    gl.bufferData(gl.UNIFORM_BUFFER, block, gl.DYNAMIC_DRAW);
  }

  /** @param {string[]} vertex @param {string[]} fragment @param {string[]} defines @returns {Program} */
  #link(vertex, fragment, defines) {
    const gl = this.#gl;
    const { sources, samplers } = this.#store.rules;
    const head = [...HEAD, ...defines.map((name) => `#define ${name}`)];
    const [first, second] = [vertex, fragment].map((files) => files.map((file) => sources[file]).join("\n"));
    const hasColor = second.includes("out vec4 fragment;");
    const encoded = hasColor ? ["#define main in_linear_light", second, sources["encode.glsl"]] : [second];
    const handle = gl.createProgram();
    const shaders = [[first], encoded].map((parts, stage) => {
      const shader = /** @type {WebGLShader} */ (
        gl.createShader(stage ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER)
      );
      gl.shaderSource(shader, [...head, ...parts].join("\n"));
      gl.compileShader(shader);
      gl.attachShader(handle, shader);
      return shader;
    });
    gl.linkProgram(handle);
    if (!gl.getProgramParameter(handle, gl.LINK_STATUS) && !gl.isContextLost()) {
      const said = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(handle)];
      throw new Error(
        `The browser refused ${vertex.at(-1)} with ${fragment.at(-1)}. It said: ${said.join(" ")}`,
      );
    }
    for (const shader of shaders) gl.deleteShader(shader);

    gl.useProgram(handle);
    this.#current = undefined;
    for (const [name, binding] of Object.entries({ Frame: FRAME_BINDING, Cuts: CUTS_BINDING })) {
      const block = gl.getUniformBlockIndex(handle, name);
      if (block !== gl.INVALID_INDEX) gl.uniformBlockBinding(handle, block, binding);
    }
    for (const [unit, name] of samplers.entries()) gl.uniform1i(gl.getUniformLocation(handle, name), unit);
    const uniforms = new Map();
    for (let index = 0; index < gl.getProgramParameter(handle, gl.ACTIVE_UNIFORMS); index++) {
      const { name, type } = /** @type {WebGLActiveInfo} */ (gl.getActiveUniform(handle, index));
      uniforms.set(name.replace("[0]", ""), { location: gl.getUniformLocation(handle, name), type });
    }
    return { handle, uniforms };
  }
}
