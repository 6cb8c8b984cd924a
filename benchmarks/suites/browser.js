// Timers that run in the page, on the notebook's second cell. Each gives milliseconds.
() => {
  const panel = jupyterapp.shell.currentWidget;
  const cell = panel.content.widgets[1];
  const all = selector => [...cell.node.querySelectorAll(selector)];
  const frame = () => new Promise(requestAnimationFrame);
  const pause = milliseconds => new Promise(resume => setTimeout(resume, milliseconds));
  /** A task posted from a frame's callback runs once that frame has been laid out and painted. */
  const painted = async () => {
    await frame();
    await pause(0);
  };

  /** Cytoscape keeps its instance on its container. Before the layout, nodes share one row or one place. */
  const laidOut = edges => {
    const cy = all('.__________cytoscape_container')[0]?._cyreg?.cy;
    return cy?.edges().length >= edges && cy.nodes().every(node => node.scratch('dagre') && node.position('y') !== 0);
  };

  const drawn = () => all('.cw-scene[transform] .cw-node').length && all('.cw-header .katex').length;

  window.probes = {
    async firstPicture(source, peerEdges) {
      cell.model.outputs.clear();
      cell.model.sharedModel.setSource(source);
      cell.inputHidden = true;
      panel.content.activeCellIndex = 1;
      await (await panel.sessionContext.session.kernel.requestExecute({ code: '', silent: true })).done;
      await pause(100);
      const start = performance.now();
      const run = jupyterapp.commands.execute('notebook:run-cell');
      while (!(peerEdges ? laidOut(peerEdges) : drawn())) {
        const failed = all('[data-mime-type$=".stderr"]').length || performance.now() - start > 40_000;
        if (failed) throw new Error(`No picture: ${cell.node.innerText.slice(-500)}`);
        await frame();
      }
      await pause(0);
      const taken = performance.now() - start;
      await run;
      return taken;
    },

    async steps(most) {
      const times = [];
      const steps = all('.cw-step:not([hidden])');
      for (let i = 0; i < most; i++) {
        const step = steps[Math.floor((i * steps.length) / most)];
        if (step.matches('.cw-chosen')) step.dispatchEvent(new KeyboardEvent('keydown', { key: 'Escape', bubbles: true }));
        await pause(50);
        const start = performance.now();
        step.click();
        await painted();
        times.push(performance.now() - start);
      }
      return times;
    },

    /** Chooses the step whose halos have the most shapes, and moves one of its nodes on every frame. */
    async drag(moves) {
      const shapes = all('.cw-step:not([hidden])').map(step => (step.click(), [all('.cw-halo *').length, step]));
      shapes.sort(([a], [b]) => b - a)[0][1].click();
      await pause(400);
      const lit = all('.cw-node:not(.cw-faded)');
      const node = lit[lit.length >> 1];
      const [{ x, y }, before] = [node.getBoundingClientRect(), node.getAttribute('transform')];
      const send = (type, by) =>
        node.dispatchEvent(new MouseEvent(type, { bubbles: true, view: window, clientX: x + by, clientY: y + by / 2 }));
      const [work, frames] = [[], []];
      send('mousedown', 0);
      await frame();
      for (let move = 1; move <= moves; move++) {
        const start = performance.now();
        send('mousemove', move);
        work.push(performance.now() - start);
        await frame();
        frames.push(performance.now() - start);
      }
      if (node.getAttribute('transform') === before) throw new Error('The node did not move');
      send('mouseup', moves);
      return [work, frames];
    },
  };
};
