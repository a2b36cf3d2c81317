import './day';
import './files';
import './other-agents';
