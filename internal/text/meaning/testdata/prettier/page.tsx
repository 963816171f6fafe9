type Props = {
  title: string;
  kind:
    | "first-kind-of-page"
    | "second-kind-of-page"
    | "third-kind-of-page"
    | "fourth-kind-of-page";
  tags: (string | number)[];
};
export function Page({ title, kind }: Props) {
  return (
    <div className="page">
      Welcome to the page that is called <b>{title}</b> and whose kind is, as
      you can see, <i>{kind}</i> today.
      {kind && (
        <Footer
          onClick={(e) => go(e)}
          label="a long label that does not fit on the line"
        />
      )}
    </div>
  );
}
