/** The card for places without the extension: a saved page, and a widget. It is bundled with all that it needs. */
import '../style/standalone.css';

export { mount } from './card';
export { render } from './widget/view';
