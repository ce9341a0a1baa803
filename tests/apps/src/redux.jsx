import {
  configureStore,
  createAsyncThunk,
  createListenerMiddleware,
  createSelector,
  createSlice,
} from "@reduxjs/toolkit";
import { useEffect } from "react";
import { createRoot } from "react-dom/client";
import { Provider, useDispatch, useSelector } from "react-redux";
import { getJson, show } from "./util.js";

const load = createAsyncThunk("chores/load", (_, { signal }) => getJson("assets/chores.json", { signal }));
const { actions, reducer } = createSlice({
  name: "chores",
  initialState: { all: [], query: "", filter: "" },
  reducers: {
    typed: (state, { payload }) => void (state.query = payload),
    filtered: (state) => void (state.filter = state.query),
    finished: (state, { payload }) => void (state.all.find(({ id }) => id === payload).done = true),
  },
  extraReducers: (builder) => builder.addCase(load.fulfilled, (state, { payload }) => void (state.all = payload)),
});
const selectMatches = createSelector([(state) => state.all, (state) => state.filter], (all, filter) =>
  all.filter(({ title, done }) => !done && title.toLowerCase().includes(filter)),
);

const listeners = createListenerMiddleware();
listeners.startListening({
  actionCreator: actions.typed,
  async effect({ payload }, api) {
    api.cancelActiveListeners();
    api.signal.addEventListener("abort", () => console.log(`listener for "${payload}" ended`));
    await api.delay(250);
    api.dispatch(actions.filtered());
  },
});
const logger = () => (next) => (action) => {
  console.log(`action ${action.type ?? "thunk"}`);
  return next(action);
};
const store = configureStore({ reducer, middleware: (defaults) => defaults().prepend(logger, listeners.middleware) });

function List() {
  const dispatch = useDispatch();
  const matches = useSelector(selectMatches);
  useEffect(() => show("effect"), [matches]);
  const finish = (id) => {
    dispatch(actions.finished(id));
    show("in handler");
  };
  return (
    <ul>
      {matches.map(({ id, title }) => (
        <li key={id} id={`chore-${id}`} onClick={() => finish(id)}>
          {title}
        </li>
      ))}
    </ul>
  );
}

function App() {
  const dispatch = useDispatch();
  const query = useSelector((state) => state.query);
  useEffect(() => void dispatch(load()).then(() => show("thunk settled")), [dispatch]);
  return (
    <>
      <input id="query" value={query} onChange={(event) => dispatch(actions.typed(event.target.value))} />
      <List />
    </>
  );
}

createRoot(document.querySelector("#app")).render(
  <Provider store={store}>
    <App />
  </Provider>,
);
