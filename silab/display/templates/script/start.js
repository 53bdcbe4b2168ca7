const main = document.querySelector("main");
unfoldForPrinting();
if (main.dataset.pageKey) new Chat(main).connect();
else enliven(main, download);
